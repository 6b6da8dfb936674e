#include "testbench/replay/replay.hpp"

#include <memory>

#include "testbench/cosim/rtl_nic.hpp"
#include "testbench/cosim/scoreboard.hpp"
#include "testbench/replay/summary.hpp"
#include "testbench/replay/transmissions.hpp"
#include "testbench/support/input_error.hpp"
#include "tlm/nic/model_nic.hpp"

namespace uenic::bench {
namespace {

/// The thread that plays the capture, and the listener that logs what comes of it.
class Player : public sc_core::sc_module, private tlm::tlm_analysis_if<nic::Commit> {
 public:
  SC_HAS_PROCESS(Player);
  Player(const sc_core::sc_module_name& name, const ReplayOptions& options, nic::Nic& nic,
         FrameSource& source, Simulation& simulation)
      : sc_module(name),
        options_(options),
        source_(source),
        simulation_(simulation),
        driver_("driver", nic),
        transmissions_(driver_, options.settings, source.name()),
        log_(options.out / "events.jsonl") {
    nic.commits.bind(*this);
    SC_THREAD(run);
    set_stack_size(1 << 20);
  }

  /// Completes events.jsonl.
  void collect(ReplayResult& result) {
    log_.commit();
    result.events = log_.counts();
    result.counters = counters_;
    result.warnings = source_.warnings();
    if (source_.has_only_microseconds() && result.events.sack_retransmits != 0) {
      result.warnings.push_back(
          source_.name() +
          ": its times are whole microseconds, which can make reordering look like loss, so some "
          "resends with cause sack may be false. Capture with tcpdump --nano.");
    }
    for (std::string& warning : transmissions_.warnings())
      result.warnings.push_back(std::move(warning));
  }

 private:
  void run() {
    simulation_.guard([this] {
      const uenic_config config = firmware_config_of(options_.settings);
      uenic_boot(driver_.bus(), &config);
      driver_.connections();
      driver_.start_time();
      play();
      driver_.finish();
      read_counters();
    });
    Simulation::stop();
  }

  void play() {
    const std::uint64_t until_ns = options_.until_ns.value_or(~std::uint64_t{0});
    while (const std::optional<ReplayFrame> frame = source_.next()) {
      if (frame->time_ns > until_ns || simulation_.failed()) break;
      driver_.wait_until(frame->time_ns);
      transmissions_.close_finished();
      if (!frame->is_received) {
        transmissions_.transmit(*frame);
        continue;
      }
      if (frame->parsed.status == wire::FrameStatus::kTruncated)
        log_.expect_truncated(frame->number);
      driver_.receive(frame->received.view());
    }
    // A tick at the very end could only act after it.
    if (options_.until_ns && until_ns != 0) driver_.wait_until(until_ns - 1);
  }

  void read_counters() {
    transmissions_.close_finished();
    driver_.finish();
    for (const nic::Register& known : nic::reg::kAll) {
      if (known.access != nic::Access::kCounter) continue;
      counters_.emplace_back(known.name, driver_.read(known.offset));
    }
  }

  void write(const nic::Commit& commit) override {
    simulation_.guard([&] {
      transmissions_.observe(commit);
      const nic::LookupResult& lookup = commit.txn.lookup;
      log_.write(commit, lookup.found ? transmissions_.pdcid_of(lookup.slot) : 0);
    });
  }

  const ReplayOptions& options_;
  FrameSource& source_;
  Simulation& simulation_;
  NicDriver driver_;
  Transmissions transmissions_;
  EventLog log_;
  std::vector<std::pair<std::string, std::uint32_t>> counters_;
};

}  // namespace

ReplayResult replay(const ReplayOptions& options) {
  FrameSource source(options.capture, options.nic, wire_config_of(options.settings));
  make_output_folder(options.out);

  Simulation simulation;
  std::unique_ptr<Scoreboard> scoreboard;
  std::unique_ptr<RtlNic> rtl;
  std::unique_ptr<nic::ModelNic> model;
  if (options.engine == Engine::kTlm) {
    const sc_core::sc_time cycle(options.settings.nic.clock_period_ps, sc_core::SC_PS);
    model = std::make_unique<nic::ModelNic>("nic", hardware_of(options.settings), cycle);
  } else {
    const RtlSetup setup = rtl_setup_of(options);
    if (options.engine == Engine::kCosim)
      scoreboard = std::make_unique<Scoreboard>("scoreboard", setup);
    rtl = std::make_unique<RtlNic>("nic", setup, simulation, scoreboard.get());
  }
  Player player("player", options, rtl ? static_cast<nic::Nic&>(*rtl) : *model, source, simulation);

  ReplayResult result;
  try {
    simulation.run();
  } catch (const Mismatch& mismatch) {
    if (!rtl) throw;
    result.record(mismatch, rtl->harness(), options);
  } catch (const InputError& error) {
    result.input_error = error.what();
  }
  result.nic = source.nic();
  result.frames = source.frames_read();
  if (scoreboard) result.compared = scoreboard->compared();
  if (rtl) result.rtl = rtl->harness().statistics();
  player.collect(result);
  write_summary(options, result);
  return result;
}

}  // namespace uenic::bench
