#pragma once

#include <vector>

#include "testbench/run/run.hpp"

namespace uenic::bench {

/// What limited a run that has been measured, strongest first. There is at least one.
std::vector<Limit> limits_of(const Scenario& scenario, const RunResult& result);

}  // namespace uenic::bench
