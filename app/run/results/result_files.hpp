#pragma once

#include <string>
#include <vector>

#include "app/run/run.hpp"

// Failures to write throw InputError.
namespace uenic::app {

inline constexpr const char* kFlowsName = "flows.csv";
inline constexpr const char* kCountersName = "counters.csv";

/// Microseconds, to the nanosecond.
std::string us_text(sim::Picos time);

/// The columns of flows.csv and counters.csv, and their rows. Names, if the scenario has any,
/// come last.
std::vector<std::string> flow_columns(const testbench::Scenario& scenario);
std::vector<std::string> port_columns(const testbench::Scenario& scenario);
std::vector<std::string> flow_row(const testbench::Scenario& scenario, const RunResult& result,
                                  std::uint32_t flow);
std::vector<std::string> port_row(const testbench::Scenario& scenario, const RunResult& result,
                                  const fabric::PortCounters& port);

/// flows.csv and counters.csv.
void write_result_tables(const ScenarioOptions& options, const RunResult& result);
/// summary.json. It goes last, so a folder with it has all the results.
void write_run_summary(const ScenarioOptions& options, const RunResult& result);

}  // namespace uenic::app
