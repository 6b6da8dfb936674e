#include "testbench/run/run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "testbench/control/operator.hpp"
#include "testbench/cosim/summary_file.hpp"
#include "testbench/perfetto/packet_trace.hpp"
#include "testbench/run/host_capture.hpp"
#include "testbench/run/host_events.hpp"
#include "testbench/run/lookahead.hpp"
#include "testbench/run/node.hpp"
#include "testbench/run/progress.hpp"
#include "testbench/run/result_files.hpp"
#include "testbench/run/roce_hosts.hpp"
#include "testbench/run/run_report.hpp"
#include "testbench/run/run_text.hpp"
#include "testbench/run/workload.hpp"
#include "testbench/support/input_error.hpp"
#include "tlm/fabric/addresses.hpp"
#include "tlm/fabric/fabric.hpp"
#include "tlm/fabric/pausing_mac.hpp"

namespace uenic::bench {
namespace {

using sim::Picos;

constexpr std::uint32_t kMaxRtlNics = 256;
constexpr std::uint32_t kMaxRv32Cores = 256;
constexpr Picos kQuantum = 10 * sim::kMicrosecond;
constexpr Picos kSecond = 1'000'000 * sim::kMicrosecond;
constexpr Picos kSilentPollPs = 1000 * sim::kMicrosecond;
/// A deadlock is left for at least this long, so that the counters show it.
constexpr Picos kDeadlockShownPs = 1000 * sim::kMicrosecond;
/// A connection's close may take a few tries; one that takes more is left open.
constexpr unsigned kClosingTimeouts = 8;

/// What no first timeout exceeds: the first and the last host are as far apart as any.
Picos longest_first_timeout(const Scenario& scenario, const fabric::Routes& routes) {
  const Settings& settings = scenario.settings;
  const Picos target_ns = std::max(
      settings.cc.rtt_target_ns, path_target_ns(settings, routes, 0, scenario.topology.hosts - 1));
  return (std::max<Picos>(settings.retransmit.timeout_ns, 2 * target_ns) +
          settings.retransmit.tick_ns) *
         sim::kNanosecond;
}

/// Four times what all the retries of a packet take, with queues and the slowest pacing.
Picos give_up_time(const Scenario& scenario, const fabric::Routes& routes) {
  const Settings& settings = scenario.settings;
  if (settings.uses_roce()) {
    const roce::RecoveryConfig& recovery = scenario.roce.nic.recovery;
    return 4 * (recovery.retry_count + 1ULL) * (recovery.ack_timeout_ps + recovery.reset_time_ps);
  }
  const Picos pause =
      sim::line_time(2ULL * settings.nic.mtu_bytes, settings.cc.min_rate_mbps) +
      sim::line_time(scenario.fabric.switches.buffer_bytes, settings.nic.line_rate_mbps);
  auto timeout = static_cast<double>(longest_first_timeout(scenario, routes));
  Picos total = 0;
  for (std::uint32_t retries = 0; retries <= settings.retransmit.max_retries; ++retries) {
    total += static_cast<Picos>(timeout) + pause;
    timeout = std::min(timeout * settings.retransmit.backoff, 2.0 * kSecond);
  }
  return 4 * total;
}

/// A host with no flow is left out, unless anything could look at it or a pause could reach it.
std::vector<bool> needed_hosts(const ScenarioOptions& options) {
  const Scenario& scenario = options.scenario;
  const bool is_watched = options.control_socket || !scenario.ethtool.empty() ||
                          !options.captures.empty() || !options.event_logs.empty() ||
                          !options.perfetto_hosts.empty() || options.firmware.image ||
                          options.firmware.trace_registers || options.rtl_nics() != 0;
  std::vector<bool> is_needed(scenario.topology.hosts, is_watched ||
                                                           scenario.settings.uses_roce() ||
                                                           scenario.fabric.switches.pfc.enabled);
  for (const Flow& flow : scenario.flows) is_needed[flow.src] = is_needed[flow.dst] = true;
  return is_needed;
}

fabric::FabricConfig fabric_config_of(const ScenarioOptions& options) {
  fabric::FabricConfig config = options.scenario.fabric;
  config.lookahead_ps = lookahead_of(options);
  return config;
}

/// Hosts and fabric, and the thread that boots them and ends the run.
class Bench : public sc_core::sc_module {
 public:
  SC_HAS_PROCESS(Bench);
  Bench(const sc_core::sc_module_name& name, const ScenarioOptions& options, RunResult& result)
      : sc_module(name),
        options_(options),
        scenario_(options.scenario),
        result_(result),
        fabric_("fabric", calendar_, scenario_.topology, fabric_config_of(options)),
        check_("memory", scenario_.flows, scenario_.settings.nic.mtu_bytes),
        plots_([this](std::uint32_t flow) { return flow_name(scenario_, flow); },
               [this](std::size_t port) { return port_name(scenario_, result_.ports[port]); }),
        log_(scenario_.flows, result, check_, options.report ? &plots_ : nullptr),
        firmware_logs_(options.out, options.firmware.trace_registers),
        firmware_{options.firmware, scenario_.settings, calendar_, simulation_, firmware_logs_},
        cluster_{options,
                 fabric_.routes(),
                 calendar_,
                 simulation_,
                 firmware_,
                 log_,
                 give_up_time(scenario_, fabric_.routes())},
        operator_(
            calendar_, scenario_,
            [this](std::uint32_t host) -> FirmwareLink& { return nodes_[host]->firmware(); },
            {options.out, options.control_socket, options.start_paused, [this] { on_interrupt(); },
             &Interruption::is_asked_for, [this] { return progress_text(); }}),
        roce_hosts_(scenario_, calendar_, log_),
        hosts_(make_hosts()),
        workload_(scenario_, calendar_, hosts_, check_, log_, result) {
    fabric_.set_observer(&log_);
    if (options.rtl_nics() == 0) calendar_.set_quantum(kQuantum);
    workload_.on_done = [this] { on_flows_settled(); };
    log_.on_activity = [this] { on_activity(); };
    log_.on_deadlocked = [this] {
      calendar_.at<&Bench::end_in_deadlock>(calendar_.now() + std::max(elapsed(), kDeadlockShownPs),
                                            *this);
    };
    SC_THREAD(conduct);
    set_stack_size(1 << 20);
  }

  void run() {
    try {
      simulation_.run();
    } catch (const Mismatch& mismatch) {
      record(mismatch);
    } catch (const cpu::FirmwareFault& fault) {
      fail_run(RunEnd::kFirmwareFault);
      result_.firmware_fault = fault.what();
    }
    for (const std::unique_ptr<Node>& node : nodes_) node->firmware().finish();
    firmware_logs_.commit();
    operator_.finish();
    for (std::string& warning : operator_.warnings())
      result_.warnings.push_back(std::move(warning));
    progress_.clear();
    for (const std::unique_ptr<Node>& node : nodes_) result_.compared += node->nic().compared();
    result_.delivery_faults = check_.faults();
    result_.first_delivery_fault = check_.first_fault();
    for (const std::unique_ptr<HostCapture>& capture : captures_) capture->commit();
    for (const std::unique_ptr<HostEvents>& log : event_logs_) log->commit();
    if (trace_) trace_->commit(result_.warnings);
  }

  [[nodiscard]] const RunPlots& plots() const { return plots_; }

 private:
  std::vector<host::WorkQueues*> make_hosts() {
    const std::vector<bool> is_needed = needed_hosts(options_);
    std::vector<host::WorkQueues*> hosts(is_needed.size());
    for (std::uint32_t host = 0; host < hosts.size(); ++host) {
      if (!is_needed[host]) continue;
      hosts[host] = scenario_.settings.uses_roce() ? add_roce_host(host) : add_uet_host(host);
    }
    return hosts;
  }

  host::WorkQueues* add_roce_host(std::uint32_t host) {
    roce::RoceNic& nic = roce_hosts_.add_nic();
    nic.memory().bind(check_.memory);
    plug_in(host, nic);
    return &nic;
  }

  host::WorkQueues* add_uet_host(std::uint32_t host) {
    Node& node = *nodes_.emplace_back(
        std::make_unique<Node>(fmt::format("host{}", host).c_str(), host, cluster_));
    node.engine().memory().bind(check_.memory);
    if (const auto log = std::ranges::find(options_.event_logs, host, &HostFile::host);
        log != options_.event_logs.end()) {
      event_logs_.push_back(
          std::make_unique<HostEvents>(*node.nic(), simulation_, options_.out / log->file_name));
    }
    if (std::ranges::count(options_.perfetto_hosts, host, &HostFile::host) != 0) {
      if (!trace_) trace_.emplace(options_, options_.scenario_name, options_.perfetto_from_ns);
      trace_->follow(node.nic(), node.basename(), fabric::host_address(host));
    }
    if (!scenario_.fabric.switches.pfc.enabled) {
      plug_in(host, *node.nic());
      return &node.engine();
    }
    fabric::PausingMac& mac = *macs_.emplace_back(std::make_unique<fabric::PausingMac>(
        fmt::format("mac{}", host).c_str(), calendar_, scenario_.settings.nic.line_rate_mbps,
        scenario_.fabric.framing));
    node.nic()->line_out.bind(mac.from_nic);
    mac.to_nic.bind(node.nic()->line_in);
    plug_in(host, mac);
    return &node.engine();
  }

  /// Joins `line_out` and `line_in` to the host's cable, through a tap if it is captured.
  void plug_in(std::uint32_t host, auto& port) {
    const auto request = std::ranges::find(options_.captures, host, &HostFile::host);
    if (request == options_.captures.end()) {
      port.line_out.bind(fabric_.from_host(host));
      fabric_.to_host(host).bind(port.line_in);
      return;
    }
    HostCapture& tap = *captures_.emplace_back(std::make_unique<HostCapture>(
        fmt::format("capture{}", host).c_str(), cluster_, options_.out / request->file_name));
    port.line_out.bind(tap.from_nic);
    tap.to_fabric.bind(fabric_.from_host(host));
    fabric_.to_host(host).bind(tap.from_fabric);
    tap.to_nic.bind(port.line_in);
  }

  void conduct() {
    simulation_.guard([this] {
      std::size_t booting = nodes_.size();
      for (const std::unique_ptr<Node>& node : nodes_) {
        node->boot([&] {
          if (--booting == 0) calendar_.wake(booted_, 0);
        });
      }
      if (!nodes_.empty()) wait(booted_);
      wait_for_edge(scenario_.settings.nic.clock_period_ps);
      start_time();
      wait(halted_);
      for (const std::unique_ptr<Node>& node : nodes_) {
        if (node->nic().harness() != nullptr) node->nic()->finish();
      }
    });
    Simulation::stop();
  }

  void start_time() {
    time_zero_ = sim::kernel_time();
    for (const std::unique_ptr<Node>& node : nodes_) node->nic()->start_time();
    for (const std::unique_ptr<HostCapture>& capture : captures_) capture->start_time();
    fabric_.start_time();
    log_.start(*time_zero_);
    roce_hosts_.start();
    operator_.start();
    workload_.start(fabric_);
    if (scenario_.until_ps)
      calendar_.at<&Bench::on_time_limit>(*time_zero_ + *scenario_.until_ps, *this);
    watch_progress();
    if (options_.firmware.image) poll_in_silence();
  }

  // Firmware can keep a core busy, or gdb the user, while no packet moves.
  void poll_in_silence() {
    on_activity();
    calendar_.at<&Bench::poll_in_silence>(calendar_.now() + kSilentPollPs, *this);
  }

  // Other lanes may have passed the last flow's end, so the counters are read once all have.
  void on_flows_settled() {
    if (calendar_.lookahead() == 0) return on_done();
    is_settled_ = true;
    calendar_.first_at<&Bench::on_done>(*time_zero_ + result_.end_ps + calendar_.lookahead(),
                                        *this);
  }

  void on_done() { end_run(RunEnd::kDone); }
  void end_in_deadlock() { end_run(RunEnd::kDeadlock); }

  void on_time_limit() {
    end_run(is_settled_ ? RunEnd::kDone : RunEnd::kTimeLimit);
    halt();
  }

  // A receiver that is out of slots holds senders off with NACKs, for up to half a second.
  void watch_progress() {
    const std::uint64_t progress = log_.placed_packets() + workload_.settled_flows();
    if (std::exchange(progress_seen_, workload_.active_flows() != 0 ? std::optional(progress)
                                                                    : std::nullopt) == progress) {
      return end_run(RunEnd::kStalled);
    }
    calendar_.at<&Bench::watch_progress>(calendar_.now() + kSecond + cluster_.give_up_ps, *this);
  }

  void on_activity() {
    if (options_.firmware.image) nodes_[options_.firmware.debug_host]->firmware().poll_debugger();
    operator_.poll();
    if (Interruption::is_asked_for()) calendar_.at<&Bench::on_interrupt>(0, *this);
    if (has_ended_ || !progress_.is_due()) return;
    progress_.show(
        fmt::format("{:.1f} us simulated, {}", microseconds(elapsed()), progress_text()));
  }

  [[nodiscard]] std::string progress_text() const {
    return fmt::format("{} of {} flows done, {:.1f} MB delivered", workload_.settled_flows(),
                       result_.flows.size(), static_cast<double>(result_.delivered_bytes) / 1e6);
  }

  void on_interrupt() {
    end_run(RunEnd::kInterrupted);
    halt();
  }

  [[nodiscard]] Picos elapsed() const { return time_zero_ ? calendar_.now() - *time_zero_ : 0; }

  void end_run(RunEnd end) {
    if (std::exchange(has_ended_, true)) return;
    result_.end = end;
    if (!is_settled_) result_.end_ps = std::max(result_.end_ps, elapsed());
    result_.ports = fabric_.counters();
    std::ranges::transform(result_.losses, fabric_.losses(), result_.losses.begin(), std::plus());
    workload_.stop();
    log_.stop();
    if (end != RunEnd::kDone) return halt();
    for (const std::size_t index : fabric_.unused_drops()) {
      const fabric::ScriptedDrop& drop = scenario_.fabric.drops[index];
      result_.warnings.push_back(
          fmt::format("the [[drop]] of {}packet {} of flow {} found nothing to lose",
                      drop.ack ? "the ACK for " : "", drop.packet, drop.flow));
    }
    closing_until_ =
        calendar_.now() + kClosingTimeouts * longest_first_timeout(scenario_, fabric_.routes());
    await_closing();
  }

  /// A failure while connections close overrules `done`.
  void fail_run(RunEnd end) {
    end_run(end);
    result_.end = end;
  }

  void await_closing() {
    const bool all_closed = std::ranges::all_of(
        nodes_, [](const auto& node) { return node->engine().open_connections() == 0; });
    if ((all_closed || calendar_.now() >= closing_until_) && !operator_.is_busy()) return halt();
    const Picos step =
        std::max(sim::kMicrosecond, (closing_until_ - *time_zero_ - result_.end_ps) / 64);
    calendar_.at<&Bench::await_closing>(calendar_.now() + step, *this);
  }

  void halt() {
    calendar_.halt();
    calendar_.wake(halted_, 0);
  }

  void record(const Mismatch& mismatch) {
    fail_run(RunEnd::kMismatch);
    const auto failed = std::ranges::find_if(nodes_, [](const auto& node) {
      return node->nic().harness() != nullptr && node->nic().harness()->has_failed();
    });
    if (failed == nodes_.end()) throw mismatch;
    result_.mismatch_host = static_cast<std::uint32_t>(failed - nodes_.begin());
    result_.record(mismatch, *(*failed)->nic().harness(), options_);
  }

  const ScenarioOptions& options_;
  const Scenario& scenario_;
  RunResult& result_;
  Simulation simulation_;
  sim::Calendar calendar_{"calendar"};
  fabric::Fabric fabric_;
  DeliveryCheck check_;
  RunPlots plots_;
  FlowLog log_;
  FirmwareLogs firmware_logs_;
  FirmwareContext firmware_;
  Cluster cluster_;
  Operator operator_;  // before any file is opened: if another run has the socket, they may be its
  std::vector<std::unique_ptr<HostCapture>> captures_;
  std::vector<std::unique_ptr<HostEvents>> event_logs_;
  std::optional<PacketTrace> trace_;
  std::vector<std::unique_ptr<Node>> nodes_;  // of the needed hosts; none under RoCEv2
  std::vector<std::unique_ptr<fabric::PausingMac>> macs_;
  RoceHosts roce_hosts_;
  std::vector<host::WorkQueues*> hosts_;
  Workload workload_;
  ProgressLine progress_;

  sc_core::sc_event booted_;
  sc_core::sc_event halted_;
  std::optional<Picos> time_zero_;
  std::optional<std::uint64_t> progress_seen_;
  Picos closing_until_ = 0;
  bool is_settled_ = false;
  bool has_ended_ = false;
};

}  // namespace

RunResult run_scenario(const ScenarioOptions& options) {
  if (options.settings.uses_roce()) refuse_beyond_roce(options);
  if (const std::uint32_t count = options.rtl_nics(); count > kMaxRtlNics) {
    throw InputError(fmt::format(
        "{} NICs would run the RTL, and the limit is {}. Pick some with --nic HOST=cosim.", count,
        kMaxRtlNics));
  }
  if (options.settings.cc.uses_credit() && options.rtl_nics() != 0) {
    throw InputError(
        "receiver credit (rccc) is in the model only. Use --engine tlm, or cc.algorithm=nscc.");
  }
  if (options.firmware.image && options.scenario.topology.hosts > kMaxRv32Cores) {
    throw InputError(fmt::format(
        "{} hosts would each need an RV32 core, and the limit is {}. Use --firmware native.",
        options.scenario.topology.hosts, kMaxRv32Cores));
  }
  make_output_folder(options.out);
  const Interruption interruption;
  RunResult result;
  auto bench = std::make_unique<Bench>("bench", options, result);
  start_results(options.out);
  bench->run();
  write_result_tables(options, result);
  if (options.report) {
    result.panels = bench->plots().panels(result.end_ps);
    write_run_report(options, result);
  }
  write_run_summary(options, result);
  // SystemC takes objects apart in quadratic time, and only the RTL's files and a debugger's link
  // need it.
  [[maybe_unused]] static Bench* volatile left_standing = nullptr;
  if (options.rtl_nics() == 0 && !options.firmware.image) left_standing = bench.release();
  return result;
}

}  // namespace uenic::bench
