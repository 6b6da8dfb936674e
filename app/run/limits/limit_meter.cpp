#include "app/run/limits/limit_meter.hpp"

#include <algorithm>

#include "app/run/limits/limits.hpp"
#include "tlm/fabric/faults/dice.hpp"
#include "tlm/wire/nack_code.hpp"

namespace uenic::app {
namespace {

/// No lane runs further ahead than a frame takes to reach it; the rest is margin.
sim::Picos skew_of(const fabric::Topology& topology) {
  sim::Picos fastest_ps = sim::kNever;
  for (const fabric::Cable& cable : topology.cables) {
    fastest_ps = std::min(fastest_ps, cable.spec.latency_ps);
  }
  return 2 * fastest_ps + 20 * sim::kMicrosecond;
}

/// In the order of the fabric's counters: by switch, and within one by cable.
std::vector<bool> ports_between_switches(const fabric::Topology& topology) {
  std::vector<std::vector<bool>> by_node(topology.hosts + topology.switches());
  for (const fabric::Cable& cable : topology.cables) {
    const bool is_trunk = cable.lower >= topology.hosts;
    if (is_trunk) by_node[cable.lower].push_back(true);
    by_node[cable.upper].push_back(is_trunk);
  }
  std::vector<bool> ports;
  for (const std::vector<bool>& own : by_node) ports.insert(ports.end(), own.begin(), own.end());
  return ports;
}

Incident incident_of(fabric::LossCause cause) {
  switch (cause) {
    case fabric::LossCause::kQueueFull:
      return kMetFullQueue;
    case fabric::LossCause::kReceiveBuffer:
      return kMetFullReceiver;
    case fabric::LossCause::kLinkDown:
    case fabric::LossCause::kNoRoute:
      return kMetDeadLink;
    default:
      return kMetFault;
  }
}

}  // namespace

LimitMeter::LimitMeter(const testbench::Scenario& scenario, RunResult& result,
                       const DeliveryCheck& check)
    : scenario_(scenario),
      result_(result),
      check_(check),
      waits_(scenario, result),
      resends_(skew_of(scenario.topology)) {
  if (scenario.settings.spray.mode == config::LoadBalancing::kEcmp) {
    joins_switches_ = ports_between_switches(scenario.topology);
  }
}

void LimitMeter::note(const wire::Label& label, Incident incident) {
  std::vector<FlowMeasurements>& flows = result_.measured.flows;
  if (label.flow < flows.size()) flows[label.flow].incidents |= incident;
}

void LimitMeter::on_resend(const wire::Label& label, sim::Picos time) {
  if (uses_roce(scenario_.settings)) {
    go_backs_.on_resend(label, check_.arrived_packets(label.flow));
  } else {
    resends_.on_resend(label, time);
  }
}

void LimitMeter::on_turned_away(const model::Receipt& receipt, const wire::Label& label,
                                sim::Picos time) {
  const std::uint8_t code = receipt.replies ? receipt.reply.nack_code : 0;
  if (code != 0) ++result_.measured.nacks[code];
  if (code == wire::kNackNoConnections) note(label, kFoundNoPeerSlot);
  const bool has_failed_before = code == wire::kNackTrimmed || code == wire::kNackTrimmedLastHop;
  if (!has_failed_before) resends_.on_failure(label, time);
}

void LimitMeter::on_receive_peak(std::uint32_t bytes) {
  std::uint32_t& peak_bytes = result_.measured.peaks.receive_buffer_bytes;
  peak_bytes = std::max(peak_bytes, bytes);
}

void LimitMeter::on_mark(std::size_t port, const wire::Descriptor& frame) {
  note(frame.label, kWasMarked);
  if (joins_switches_.empty() || !joins_switches_[port] || !frame.label.is_data) return;
  const auto index = static_cast<std::uint32_t>(port);
  auto& [lowest, highest] =
      result_.measured.marking_ports.try_emplace(frame.label.flow, std::array{index, index})
          .first->second;
  lowest = std::min(lowest, index);
  highest = std::max(highest, index);
}

void LimitMeter::on_trim(const wire::Descriptor& frame, sim::Picos time) {
  note(frame.label, kMetFullQueue);
  resends_.on_failure(frame.label, time);
}

void LimitMeter::on_loss(fabric::LossCause cause, const wire::Descriptor& frame, sim::Picos time) {
  note(frame.label, incident_of(cause));
  if (!frame.is_roce() && !frame.is_trimmed && !fabric::is_reply(frame)) {
    resends_.on_failure(frame.label, time);
  }
}

void LimitMeter::stop() {
  waits_.stop();
  Measurements& measured = result_.measured;
  measured.spurious_retransmits = resends_.finish() + go_backs_.count();
  for (std::uint32_t flow = 0; flow < result_.flows.size(); ++flow) {
    if (result_.flows[flow].status == FlowStatus::kOk) continue;
    const FlowLayout layout(flow, scenario_.flows[flow], scenario_.settings.nic.mtu_bytes);
    measured.flows[flow].arrived_share =
        static_cast<float>(check_.arrived_packets(flow)) / static_cast<float>(layout.packets);
  }
  result_.limits = limits_of(scenario_, result_);
}

}  // namespace uenic::app
