#pragma once

#include <vector>

#include "app/run/run.hpp"

namespace uenic::app {

/// What limited a run that has been measured, strongest first. There is at least one.
std::vector<Limit> limits_of(const testbench::Scenario& scenario, const RunResult& result);

}  // namespace uenic::app
