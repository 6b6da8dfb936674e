#pragma once

#include <vector>

#include "testbench/scenario/document.hpp"
#include "testbench/scenario/scenario.hpp"
#include "tlm/config/field.hpp"

namespace uenic::testbench {

/// The fault keys of [fabric].
[[nodiscard]] std::vector<config::Field> trip_fault_fields(fabric::Faults& faults);

/// Adds each [[link]] to a scenario that has its topology.
void read_links(const Document& document, Scenario& scenario);

/// Adds each [[drop]] to a scenario that has its flows.
void read_drops(const Document& document, Scenario& scenario);

}  // namespace uenic::testbench
