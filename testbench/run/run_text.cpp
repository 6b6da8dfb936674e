#include "testbench/run/run_text.hpp"

#include <fmt/format.h>

#include <cmath>

namespace uenic::bench {
namespace {

std::string engines_text(const ScenarioOptions& options) {
  std::vector<std::string> parts;
  for (const Engine engine : {Engine::kTlm, Engine::kRtl, Engine::kCosim}) {
    const std::uint32_t count = options.nics_on(engine);
    if (count != 0) parts.push_back(fmt::format("{} {}", count, name_of(engine)));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string flows_text(const RunResult& result) {
  std::string text = fmt::format("{} of {} ok", result.count(FlowStatus::kOk), result.flows.size());
  for (const FlowStatus status : {FlowStatus::kError, FlowStatus::kUnfinished}) {
    if (const std::size_t count = result.count(status)) {
      text += fmt::format(", {} {}", count, name_of(status));
    }
  }
  return text;
}

std::string_view early_end(RunEnd end) {
  switch (end) {
    case RunEnd::kTimeLimit:
      return "reached its time limit";
    case RunEnd::kStalled:
      return "made no more progress and was stopped";
    case RunEnd::kInterrupted:
      return "was interrupted";
    case RunEnd::kFirmwareFault:
      return "stopped on a fault of the firmware";
    default:
      return "stopped on a mismatch";
  }
}

}  // namespace

std::string_view name_of(FlowStatus status) {
  if (status == FlowStatus::kOk) return "ok";
  return status == FlowStatus::kError ? "error" : "unfinished";
}

std::string_view name_of(RunEnd end) {
  constexpr std::array kNames{"done",        "time_limit", "stalled",
                              "interrupted", "mismatch",   "firmware_fault"};
  return kNames.at(static_cast<std::size_t>(end));
}

std::string flow_name(const Scenario& scenario, std::uint32_t flow) {
  return fmt::format("flow {} (host{} to host{})", flow, scenario.flows[flow].src,
                     scenario.flows[flow].dst);
}

std::string port_name(const Scenario& scenario, const fabric::PortCounters& port) {
  return fmt::format("{} to {}", scenario.topology.name_of(port.node),
                     scenario.topology.name_of(port.peer));
}

sim::Picos percentile(const std::vector<sim::Picos>& times, double fraction) {
  return times[static_cast<std::size_t>(std::ceil(fraction * static_cast<double>(times.size()))) -
               1];
}

std::vector<std::pair<std::string, std::string>> headline_of(const ScenarioOptions& options,
                                                             const RunResult& result) {
  std::vector<std::pair<std::string, std::string>> lines = {{"NICs", engines_text(options)},
                                                            {"flows", flows_text(result)}};
  if (const std::vector<sim::Picos> times = result.completion_times(); !times.empty()) {
    lines.emplace_back("median completion",
                       fmt::format("{:.2f} us", microseconds(percentile(times, 0.5))));
    lines.emplace_back("longest completion", fmt::format("{:.2f} us", microseconds(times.back())));
  }
  const double gigabits = 8e-3 * static_cast<double>(result.delivered_bytes);
  lines.insert(
      lines.end(),
      {{"goodput", fmt::format("{:.1f} Gb/s",
                               result.end_ps == 0 ? 0 : gigabits / microseconds(result.end_ps))},
       {"data packets", fmt::to_string(result.data_packets)},
       {"retransmits", fmt::to_string(result.retransmits())},
       {"drops", fmt::to_string(result.drops())},
       {"ECN marks", fmt::to_string(result.ecn_marks())},
       {"peak queue", fmt::format("{:.0f} KB", result.max_queue_bytes() / 1000.0)}});
  if (options.scenario.fabric.switches.trim)
    lines.emplace_back("trims", fmt::to_string(result.trims()));
  const char* const intact = options.scenario.check_payload ? "every byte right" : "not checked";
  lines.emplace_back("payload", result.delivery_faults == 0 ? intact : "WRONG");
  if (result.compared != 0) {
    lines.emplace_back("lockstep", fmt::format("{} events, {}", result.compared,
                                               result.mismatch ? "1 mismatch" : "no mismatch"));
  }
  return lines;
}

std::vector<std::string> failures_of(const ScenarioOptions& options, const RunResult& result,
                                     std::size_t max_flows) {
  std::vector<std::string> lines;
  if (result.firmware_fault) lines.push_back(*result.firmware_fault);
  if (result.end != RunEnd::kDone) {
    lines.push_back(fmt::format("the run {} at {:.3f} us, so the results are partial",
                                early_end(result.end), microseconds(result.end_ps)));
  }
  if (result.delivery_faults != 0) {
    lines.push_back(fmt::format("data was delivered wrongly {} times; first, {}",
                                result.delivery_faults, result.first_delivery_fault));
  }
  const std::size_t shown = std::min(max_flows, result.problems.size());
  for (const FlowProblem& problem : std::span(result.problems).first(shown)) {
    const bool failed = result.flows[problem.flow].status == FlowStatus::kError;
    lines.push_back(fmt::format("{} {}: {}", flow_name(options.scenario, problem.flow),
                                failed ? "failed" : "is unfinished", problem.cause));
  }
  if (const std::size_t more = result.flows.size() - result.count(FlowStatus::kOk) - shown) {
    lines.push_back(fmt::format("{} more flows are not ok; see flows.csv and summary.json", more));
  }
  return lines;
}

}  // namespace uenic::bench
