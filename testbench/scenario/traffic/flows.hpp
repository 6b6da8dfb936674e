#pragma once

#include <vector>

#include "testbench/scenario/document.hpp"
#include "testbench/scenario/scenario.hpp"
#include "tlm/config/field.hpp"

namespace uenic::testbench {

/// The keys that a [[flow]] and a [[generator]] share.
[[nodiscard]] std::vector<config::Field> shared_flow_fields(Flow& flow);

/// Each [[flow]], in file order.
[[nodiscard]] std::vector<Flow> read_flows(const Document& document, std::uint32_t hosts);

}  // namespace uenic::testbench
