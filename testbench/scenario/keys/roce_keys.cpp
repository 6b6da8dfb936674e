#include "testbench/scenario/keys/roce_keys.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "testbench/scenario/entry.hpp"
#include "testbench/scenario/limits.hpp"

namespace uenic::testbench {
namespace {

/// Keys that do not go with RoCEv2, which are all named at once.
class RoceConflicts {
 public:
  void add(bool is_set, std::string_view key, std::string_view cause, std::string_view remedy) {
    if (!is_set) return;
    if (first_key_.empty()) first_key_ = key;
    text_ += fmt::format("{}{} {}, so it does not go with transport = roce; use {}",
                         text_.empty() ? "" : ". Also, ", key, cause, remedy);
  }
  void refuse_any() const {
    if (!text_.empty()) throw config::Contradiction({first_key_, "transport"}, text_);
  }

 private:
  std::string_view first_key_;
  std::string text_;
};

}  // namespace

std::vector<config::Field> roce_fields(RocePlan& plan) {
  constexpr sim::Picos kLongestWaitPs = 10'000'000 * sim::kMicrosecond;
  roce::RecoveryConfig& recovery = plan.nic.recovery;
  roce::DcqcnConfig& dcqcn = plan.nic.dcqcn;
  const auto period = [](std::string_view key, sim::Picos& member) {
    return config::whole_field(key, member, config::kAsTimePs, 100 * sim::kNanosecond,
                               kLongestWaitPs);
  };
  return {
      config::choice_field("roce.recovery", recovery.mode, {"go_back_n", "qp_error"}),
      period("roce.ack_timeout", recovery.ack_timeout_ps),
      config::whole_field("roce.retry_count", recovery.retry_count, config::kAsInteger, 0, 7),
      period("roce.reset_time", recovery.reset_time_ps),
      config::whole_field("roce.dscp", plan.nic.classes.dscp, config::kAsInteger, 0,
                          wire::kDscpControl - 1),
      config::whole_field("roce.cnp_dscp", plan.nic.classes.cnp_dscp, config::kAsInteger, 0, 63),
      config::automatic_field("roce.priority", plan.priority, config::kAsInteger, 0,
                              wire::kPriorities - 1),
      config::whole_field("roce.receive_buffer", plan.nic.receive_buffer.bytes, config::kAsSize, 0,
                          limits::kQueueBytes),
      config::fraction_field("dcqcn.gain", dcqcn.gain),
      config::whole_field("dcqcn.cnp_interval", dcqcn.cnp_interval_ps, config::kAsTimePs, 0,
                          kLongestWaitPs),
      period("dcqcn.alpha_period", dcqcn.alpha_period_ps),
      period("dcqcn.increase_period", dcqcn.increase_period_ps),
      config::whole_field("dcqcn.increase_bytes", dcqcn.increase_bytes, config::kAsSize, 1000,
                          limits::kFlowBytes),
      config::whole_field("dcqcn.fast_recovery_steps", dcqcn.fast_recovery_steps,
                          config::kAsInteger, 0, 255),
      config::automatic_field("dcqcn.additive_step", plan.additive_mbps, config::kAsRate, 1,
                              config::Settings::kMaxRateMbps),
      config::automatic_field("dcqcn.hyper_step", plan.hyper_mbps, config::kAsRate, 1,
                              config::Settings::kMaxRateMbps),
  };
}

void follow_transport(Scenario& scenario, const std::function<bool(std::string_view)>& is_given) {
  config::Settings& settings = scenario.settings;
  config::Algorithm& algorithm = settings.cc.algorithm;
  if (algorithm == config::Algorithm::kDcqcn && !is_given("transport")) {
    settings.transport = config::Transport::kRoce;
  }
  if (!uses_roce(settings)) {
    if (algorithm != config::Algorithm::kDcqcn) return;
    throw config::Contradiction({"cc.algorithm", "transport"},
                                "cc.algorithm = dcqcn runs on RoCEv2 only; use transport = roce");
  }

  fabric::SwitchConfig& switches = scenario.fabric.switches;
  if (!is_given("cc.algorithm")) algorithm = config::Algorithm::kDcqcn;
  if (!is_given("fabric.ecn_min")) scenario.ecn_min_bytes.is_auto = true;
  if (!is_given("fabric.ecn_max")) scenario.ecn_max_bytes.is_auto = true;
  if (!is_given("fabric.ecn_pmax")) switches.ecn_top_chance = roce::kPublishedMarking.top_chance;
  RoceConflicts conflicts;
  conflicts.add(algorithm != config::Algorithm::kDcqcn && algorithm != config::Algorithm::kNone,
                "cc.algorithm", "names a controller of UET", "dcqcn or none");
  conflicts.add(switches.trim, "fabric.trim", "cuts UET's requests only", "false");
  conflicts.add(switches.npm, "fabric.npm", "reports to UET's senders only", "false");
  conflicts.add(settings.spray.mode == config::LoadBalancing::kReps, "fabric.load_balancing",
                "is reps, which needs UET's ACKs", "ecmp or spray");
  conflicts.add(!settings.wire.header_bytes.is_auto, "wire.header_bytes",
                "stands for UET's headers", "auto");
  conflicts.refuse_any();
}

void fit_roce(Scenario& scenario) {
  const config::Settings& settings = scenario.settings;
  RocePlan& plan = scenario.roce;
  roce::NicConfig& nic = plan.nic;
  nic.line_rate_mbps = settings.nic.line_rate_mbps;
  nic.min_rate_mbps = settings.cc.min_rate_mbps;
  nic.mtu_bytes = settings.nic.mtu_bytes;
  nic.ack_every_pkts = settings.ack.every_pkts;
  nic.latency_ps = settings.nic.latency_ns.value * sim::kNanosecond;
  nic.runs_dcqcn = settings.cc.algorithm == config::Algorithm::kDcqcn;
  nic.sprays = settings.spray.mode == config::LoadBalancing::kSpray;
  nic.moves_data = scenario.check_payload;
  nic.seed = scenario.fabric.seed;

  const roce::DcqcnConfig published = roce::dcqcn_scaled_to(nic.line_rate_mbps);
  plan.additive_mbps.fit(published.additive_mbps);
  plan.hyper_mbps.fit(published.hyper_mbps);
  plan.priority.fit(wire::priority_of(nic.classes.dscp));
  nic.dcqcn.additive_mbps = plan.additive_mbps.value;
  nic.dcqcn.hyper_mbps = plan.hyper_mbps.value;
  nic.classes.priority = static_cast<std::uint8_t>(plan.priority.value);

  const fabric::PfcConfig& pfc = scenario.fabric.switches.pfc;
  if (!pfc.enabled) return;
  // It counts a frame at its last bit, so one more can be above the threshold than in a switch.
  std::uint64_t headroom_bytes = 0;
  for (const fabric::Cable& cable :
       std::span(scenario.topology.cables).first(scenario.topology.hosts)) {
    headroom_bytes = std::max(
        headroom_bytes, headroom_needed(pfc, scenario.topology, cable) + pfc.frame_line_bytes);
  }
  roce::ReceiveBufferConfig& buffer = nic.receive_buffer;
  // What is within the NIC's latency has not been counted yet.
  headroom_bytes += nic.latency_ps * nic.line_rate_mbps / 8'000'000;
  buffer.xoff_bytes = buffer.bytes - std::min(buffer.bytes, headroom_bytes);
  buffer.pause_quanta = pfc.quanta;
  buffer.reaction_ps = pfc.reaction_ps;
}

void read_stalls(const Document& document, Scenario& scenario) {
  for (const Entry& entry : entries_of(document, "stall")) {
    Stall stall;
    entry.read(std::array{
        host_field("host", stall.host, scenario.topology.hosts),
        config::whole_field("start", stall.start_ps, config::kAsTimePs, 0, limits::kTimePs),
        config::whole_field("duration", stall.duration_ps, config::kAsTimePs, 1, limits::kTimePs)});
    entry.require("host", "0");
    entry.require("duration", "\"800us\"");
    if (!uses_roce(scenario.settings)) {
      entry.fail("", "a [[stall]] is not modelled for UET; remove it, or run transport = roce");
    }
    scenario.roce.stalls.push_back(stall);
  }
}

}  // namespace uenic::testbench
