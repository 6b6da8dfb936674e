#pragma once

#include "testbench/report/run_plots.hpp"
#include "testbench/run/run.hpp"

namespace uenic::bench {

/// report.html. Throws InputError if it cannot be written.
void write_run_report(const ScenarioOptions& options, const RunResult& result,
                      const RunPlots& plots);

}  // namespace uenic::bench
