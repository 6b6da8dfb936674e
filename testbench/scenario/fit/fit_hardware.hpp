#pragma once

#include <span>
#include <string>

#include "testbench/scenario/scenario.hpp"

namespace uenic::testbench {

/// htsim's NIC has no limits, so this gives the model one that the traffic does not fill. It keeps
/// the sizes that `assignments` set. Call it after fit_to_fabric().
void fit_hardware(Scenario& scenario, std::span<const std::string> assignments);

}  // namespace uenic::testbench
