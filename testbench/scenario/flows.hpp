#pragma once

#include <vector>

#include "testbench/config/field.hpp"
#include "testbench/scenario/document.hpp"
#include "testbench/scenario/scenario.hpp"

namespace uenic::bench {

/// The keys that a [[flow]] and a [[generator]] share.
[[nodiscard]] std::vector<Field> shared_flow_fields(Flow& flow);

/// Each [[flow]], in file order.
[[nodiscard]] std::vector<Flow> read_flows(const Document& document, std::uint32_t hosts);

}  // namespace uenic::bench
