#pragma once

#include "testbench/scenario/scenario.hpp"

namespace uenic::testbench {

/// Works out the keys that are `auto` from the finished topology and the flows, as an operator
/// would from the fabric's plan.
void fit_to_fabric(Scenario& scenario);

}  // namespace uenic::testbench
