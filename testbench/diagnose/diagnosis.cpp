#include "testbench/diagnose/diagnosis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "testbench/diagnose/parallel_ports.hpp"
#include "testbench/diagnose/symptoms.hpp"

namespace uenic::bench {
namespace {

constexpr std::size_t kPortsShown = 8;

std::string label_of(const PortSample& port) {
  return fmt::format("{} port {}{}{}", printable(port.switch_name), printable(port.port),
                     port.peer.empty() ? "" : " to ", printable(port.peer));
}

std::string figures_of(const PortSample& port) {
  std::string text =
      fmt::format("{}: {:.0f}% busy, {:.0f} packets, {:.0f} marks, {:.0f} drops", label_of(port),
                  100 * port.utilization, port.tx_packets, port.ecn_marks, port.drops);
  if (port.trims > 0) text += fmt::format(", {:.0f} trims", port.trims);
  if (port.pause_sent + port.pause_received + port.paused_fraction > 0) {
    text +=
        fmt::format(", paused {:.1f}% of the time, {:.0f} pause frames sent and {:.0f} received",
                    100 * port.paused_fraction, port.pause_sent, port.pause_received);
  }
  return text + fmt::format(", peak queue {:.0f} KB", port.max_queue_bytes / 1000);
}

/// A port that shows a fault.
struct Witness {
  const PortSample* port;
  std::pair<double, double> severity;
  const PortSample* spare = nullptr;
};

std::vector<Witness> hot_beside_idle(std::span<const PortSample> ports, const Symptoms& symptoms) {
  std::vector<Witness> witnesses;
  for (const PortList& set : parallel_ports(ports)) {
    const auto spare_gbps = [](const PortSample* port) {
      return port->speed_gbps * (1 - port->utilization - port->paused_fraction);
    };
    const PortSample* const spare = std::ranges::max(set, {}, spare_gbps);
    for (const PortSample* port : set) {
      if (symptoms.is_hot(*port) && Symptoms::could_relieve(*spare, *port)) {
        witnesses.push_back({port, {port->drops, port->utilization}, spare});
      }
    }
  }
  return witnesses;
}

/// A map keeps the faults in their order of precedence.
std::map<FabricVerdict, std::vector<Witness>> faults_of(std::span<const PortSample> ports) {
  const Symptoms symptoms(ports);
  std::map<FabricVerdict, std::vector<Witness>> faults;
  for (const PortSample& port : ports) {
    const Witness by_drops{&port, {port.drops, port.utilization}};
    if (symptoms.drops_unmarked(port)) faults[FabricVerdict::kEcnNotConfigured].push_back(by_drops);
    if (symptoms.is_in_storm(port)) {
      faults[FabricVerdict::kPauseStorm].push_back(
          {&port, {port.paused_fraction, port.pause_sent}});
    }
    if (symptoms.drops_despite_marks(port) || symptoms.is_overrun(port)) {
      faults[FabricVerdict::kUndersized].push_back(by_drops);
    }
  }
  if (auto hot = hot_beside_idle(ports, symptoms); !hot.empty()) {
    faults[FabricVerdict::kLoadImbalance] = std::move(hot);
  }
  return faults;
}

std::string totals_of(std::span<const PortSample> ports) {
  const auto sum = [ports](double PortSample::*counter) {
    double total = 0;
    for (const PortSample& port : ports) total += port.*counter;
    return total;
  };
  return fmt::format(
      "all {} ports: {:.0f} packets, {:.0f} marks, {:.0f} drops, {:.0f} trims, {:.0f} pause frames "
      "sent and {:.0f} received",
      ports.size(), sum(&PortSample::tx_packets), sum(&PortSample::ecn_marks),
      sum(&PortSample::drops), sum(&PortSample::trims), sum(&PortSample::pause_sent),
      sum(&PortSample::pause_received));
}

void add_evidence(FabricVerdict fault, std::vector<Witness>& witnesses,
                  std::vector<Evidence>& evidence) {
  std::ranges::stable_sort(witnesses, std::greater(), &Witness::severity);
  const std::size_t shown = std::min(witnesses.size(), kPortsShown);
  for (const Witness& witness : std::span(witnesses).first(shown)) {
    std::string text = figures_of(*witness.port);
    if (witness.spare != nullptr) {
      text += fmt::format("; {} is {:.0f}% busy", label_of(*witness.spare),
                          100 * witness.spare->utilization);
    }
    evidence.push_back({fault, std::move(text)});
  }
  if (shown < witnesses.size()) {
    evidence.push_back({fault, fmt::format("and {} more", witnesses.size() - shown)});
  }
}

struct VerdictText {
  std::string_view name;
  std::string_view remedy;
};

constexpr auto kVerdictTexts = std::to_array<VerdictText>({
    {"ecn_not_configured",
     "Queues overflow without marking. Enable ECN for this traffic class on these ports, with "
     "thresholds well below the buffer's size, and check that senders set ECT."},
    {"pause_storm",
     "Pauses go on with no full, marking port behind them. Give the traffic the same priority for "
     "PFC and ECN on every switch and NIC, let ECN mark before PFC pauses, and look for a stalled "
     "NIC or a deadlock beyond the port that is paused longest."},
    {"load_imbalance",
     "Some paths are congested while parallel ones have room, so more bandwidth is not the cure. "
     "Spread the traffic: packet spraying, adaptive routing, or more entropy for the ECMP hash."},
    {"undersized",
     "ECN marks, yet more arrives than these ports can carry. Add bandwidth or parallel paths, or "
     "send less to them at once. If they are seldom busy, the bursts outgrow the buffers: add "
     "buffer or trimming."},
    {"healthy", "Nothing to change. Marks, short pauses and an incast's trims are normal."},
});

}  // namespace

Diagnosis diagnose(std::span<const PortSample> ports) {
  Diagnosis diagnosis;
  for (auto& [fault, witnesses] : faults_of(ports)) {
    add_evidence(fault, witnesses, diagnosis.evidence);
    if (diagnosis.verdict != FabricVerdict::kHealthy) continue;
    diagnosis.verdict = fault;
    diagnosis.evidence.push_back({fault, totals_of(ports)});
  }
  if (diagnosis.verdict == FabricVerdict::kHealthy) {
    const PortSample& busiest = *std::ranges::max_element(ports, {}, &PortSample::utilization);
    diagnosis.evidence = {{FabricVerdict::kHealthy, "the busiest is " + figures_of(busiest)},
                          {FabricVerdict::kHealthy, totals_of(ports)}};
  }
  return diagnosis;
}

bool misleads(FabricVerdict verdict, std::string_view cause) {
  if (verdict == FabricVerdict::kHealthy) return cause != "none" && cause != "line_rate";
  if (verdict == FabricVerdict::kUndersized) {
    return cause != "fabric_capacity" && cause != "line_rate" && cause != "loss";
  }
  return verdict == FabricVerdict::kLoadImbalance && cause != "load_imbalance";
}

std::string_view name_of(FabricVerdict verdict) {
  return kVerdictTexts.at(static_cast<std::size_t>(verdict)).name;
}

std::string_view remedy_for(FabricVerdict verdict) {
  return kVerdictTexts.at(static_cast<std::size_t>(verdict)).remedy;
}

}  // namespace uenic::bench
