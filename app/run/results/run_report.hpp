#pragma once

#include <optional>

#include "app/diagnose/diagnosis.hpp"
#include "app/run/run.hpp"

namespace uenic::app {

/// From the text of counters.csv, so that `uenic diagnose` cannot say otherwise. Nothing if the
/// run, which knows more than the counters show, is at odds with it.
std::optional<Diagnosis> diagnosis_of(const testbench::Scenario& scenario, const RunResult& result);

/// report.html. Throws InputError if it cannot be written.
void write_run_report(const ScenarioOptions& options, const RunResult& result);

}  // namespace uenic::app
