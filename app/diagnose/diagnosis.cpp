#include "app/diagnose/diagnosis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "app/diagnose/counter_columns.hpp"
#include "app/diagnose/guesses.hpp"
#include "app/diagnose/parallel_ports.hpp"
#include "app/diagnose/symptoms.hpp"

namespace uenic::app {
namespace {

constexpr std::size_t kPortsShown = 8;

std::string label_of(const PortSample& port) {
  return fmt::format("{} port {}{}{}", printable(port.switch_name), printable(port.port),
                     port.peer.empty() ? "" : " to ", printable(port.peer));
}

std::string figures_of(const PortSample& port) {
  std::vector<std::string> figures;
  const auto add = [&](Column column, fmt::format_string<double> form, double unit = 1) {
    if (!port.missing[column])
      figures.push_back(fmt::format(form, port.*kCounterColumns[column].number / unit));
  };
  add(kUtilizationColumn, "{:.0f}% busy", 0.01);
  add(kPacketsColumn, "{:.0f} packets");
  add(kMarksColumn, "{:.0f} marks");
  add(kDropsColumn, "{:.0f} drops");
  if (port.trims > 0) add(kTrimsColumn, "{:.0f} trims");
  if (port.pause_sent + port.pause_received + port.paused_fraction > 0) {
    add(kPausedColumn, "paused {:.1f}% of the time", 0.01);
    add(kPauseSentColumn, "{:.0f} pause frames sent");
    add(kPauseReceivedColumn, "{:.0f} pause frames received");
  }
  add(kQueueColumn, "peak queue {:.0f} KB", 1000);
  return fmt::format("{}: {}", label_of(port), fmt::join(figures, ", "));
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
      if (symptoms.is_hot(*port, *spare) && Symptoms::could_relieve(*spare, *port)) {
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
  std::vector<std::string> totals;
  for (const auto& [column, name] : {std::pair{kPacketsColumn, "packets"},
                                     {kMarksColumn, "marks"},
                                     {kDropsColumn, "drops"},
                                     {kTrimsColumn, "trims"},
                                     {kPauseSentColumn, "pause frames sent"},
                                     {kPauseReceivedColumn, "pause frames received"}}) {
    std::optional<double> total;
    for (const PortSample& port : ports) {
      if (!port.missing[column]) total = total.value_or(0) + port.*kCounterColumns[column].number;
    }
    if (total) totals.push_back(fmt::format("{:.0f} {}", *total, name));
  }
  return fmt::format("all {} ports: {}", ports.size(), fmt::join(totals, ", "));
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
    {"inconclusive",
     "Collect the counters that are named above for the same period, and give all the files "
     "together. For paused_fraction, two snapshots will also do: give the earlier with --since."},
});

FabricVerdict verdict_on(std::span<const PortSample> ports) {
  const auto faults = faults_of(ports);
  return faults.empty() ? FabricVerdict::kHealthy : faults.begin()->first;
}

/// The missing columns that can change the verdict alone; or all, if they can only together.
std::bitset<kNumColumns> decisive_gaps(const std::vector<PortSample>& ports,
                                       FabricVerdict verdict) {
  const auto decide = [&](std::bitset<kNumColumns> columns) {
    for (unsigned guess = 0; columns.any() && guess < kGuessesPerColumn; ++guess) {
      if (verdict_on(with_guess(ports, columns, guess)) != verdict) return true;
    }
    return false;
  };
  std::bitset<kNumColumns> missing;
  for (const PortSample& port : ports) missing |= port.missing;
  std::bitset<kNumColumns> gaps;
  for (std::size_t column = 0; column < kNumColumns; ++column) {
    gaps[column] = missing[column] && decide(std::bitset<kNumColumns>().set(column));
  }
  return gaps.none() && decide(missing) ? missing : gaps;
}

std::vector<Evidence> evidence_of_gaps(std::span<const PortSample> ports,
                                       std::bitset<kNumColumns> gaps) {
  std::vector<Evidence> evidence;
  for (std::size_t column = 0; column < kNumColumns; ++column) {
    const auto lacking = std::ranges::count_if(
        ports, [column](const PortSample& port) { return port.missing[column]; });
    if (lacking == 0) continue;
    const CounterColumn& counter = kCounterColumns[column];
    evidence.push_back(
        {FabricVerdict::kInconclusive,
         fmt::format(
             "{} of {} ports lack {}{}{}", lacking, ports.size(), counter.name,
             gaps[column] ? ", which could change the verdict" : "",
             counter.in_sonic.empty() ? "" : fmt::format(" (SONiC: {})", counter.in_sonic))});
  }
  return evidence;
}

Diagnosis diagnose_as_given(std::span<const PortSample> ports) {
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

}  // namespace

Diagnosis diagnose(std::span<const PortSample> ports) {
  const std::vector<PortSample> estimated = with_estimates(ports);
  Diagnosis likeliest = diagnose_as_given(estimated);
  const std::bitset<kNumColumns> gaps = decisive_gaps(estimated, likeliest.verdict);
  if (gaps.none()) return likeliest;
  Diagnosis open{FabricVerdict::kInconclusive, evidence_of_gaps(estimated, gaps)};
  open.evidence.insert(open.evidence.end(), likeliest.evidence.begin(), likeliest.evidence.end());
  return open;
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

}  // namespace uenic::app
