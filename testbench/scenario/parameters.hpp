#pragma once

#include <optional>
#include <span>
#include <string>

#include "testbench/scenario/document.hpp"
#include "testbench/scenario/scenario.hpp"
#include "testbench/scenario/topology_plan.hpp"

namespace uenic::bench {

/// Reads every key that --set can change, from the document and then from the command line, into
/// `scenario` and its `resolved`. The plan that it returns is complete. Throws InputError.
TopologyPlan read_parameters(const Document& document, std::span<const std::string> assignments,
                             std::optional<std::uint64_t> seed, Scenario& scenario);

}  // namespace uenic::bench
