#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "app/run/run.hpp"

// A run in words, the same on the terminal and in the report.
namespace uenic::app {

constexpr double microseconds(sim::Picos time) { return static_cast<double>(time) / 1e6; }

std::string_view name_of(FlowStatus status);
std::string_view name_of(RunEnd end);
std::string flow_name(const testbench::Scenario& scenario, std::uint32_t flow);
std::string port_name(const testbench::Scenario& scenario, const fabric::PortCounters& port);

/// Of the flows that are ok, the first with the longest completion time.
std::optional<std::uint32_t> slowest_flow(const RunResult& result);

/// The value that `fraction` of the sorted, non-empty `times` do not exceed.
sim::Picos percentile(const std::vector<sim::Picos>& times, double fraction);

/// "3 of 40 resends".
std::string spurious_text(const RunResult& result);
/// Names and values.
std::vector<std::pair<std::string, std::string>> headline_of(const ScenarioOptions& options,
                                                             const RunResult& result);
/// All that went wrong, but a mismatch; of the flows, at most `max_flows`.
std::vector<std::string> failures_of(const ScenarioOptions& options, const RunResult& result,
                                     std::size_t max_flows);

}  // namespace uenic::app
