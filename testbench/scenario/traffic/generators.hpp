#pragma once

#include <cstdint>

#include "testbench/scenario/document.hpp"
#include "testbench/scenario/scenario.hpp"

namespace uenic::testbench {

/// Appends the flows of each [[generator]] to a scenario that has its settings and seed.
void add_generated_flows(const Document& document, std::uint32_t hosts, Scenario& scenario);

}  // namespace uenic::testbench
