#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "testbench/scenario/document.hpp"
#include "testbench/scenario/scenario.hpp"
#include "tlm/config/field.hpp"

namespace uenic::testbench {

/// Those of [roce] and [dcqcn].
[[nodiscard]] std::vector<config::Field> roce_fields(RocePlan& plan);

/// Once all keys are read: sets the defaults that follow from the transport, and throws
/// Contradiction for what that transport does not have.
void follow_transport(Scenario& scenario,
                      const std::function<bool(std::string_view key)>& is_given);

/// Completes `scenario.roce.nic`, once the switches are fitted.
void fit_roce(Scenario& scenario);

/// Adds each [[stall]] to a scenario that has its topology.
void read_stalls(const Document& document, Scenario& scenario);

}  // namespace uenic::testbench
