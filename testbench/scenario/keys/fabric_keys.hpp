#pragma once

#include <vector>

#include "testbench/scenario/scenario.hpp"

// The `fabric` keys that are not about faults.
namespace uenic::testbench {

[[nodiscard]] std::vector<config::Field> fabric_fields(Scenario& scenario);

/// What a NIC that builds frames, and a switch that queues them, cannot do. Throws Contradiction.
void refuse_impossible(const Scenario& scenario);

}  // namespace uenic::testbench
