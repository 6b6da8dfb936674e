#pragma once

#include <string>
#include <vector>

#include "testbench/scenario/scenario.hpp"
#include "tlm/config/field.hpp"

namespace uenic::testbench {

/// The keys of [fabric] that are about pauses and priorities.
[[nodiscard]] std::vector<config::Field> pfc_fields(Scenario& scenario);

/// Throws Contradiction.
void refuse_impossible_pfc(const Scenario& scenario);

/// Completes `scenario.fabric.switches.pfc`, once the queues are fitted.
void fit_pfc(Scenario& scenario);

/// Of priority maps that do not match, and of too little headroom.
void warn_of_pfc(const Scenario& scenario, std::vector<std::string>& warnings);

}  // namespace uenic::testbench
