#pragma once

#include "testbench/scenario/scenario.hpp"
#include "tlm/fabric/routes.hpp"

// How long a run waits for what may never come.
namespace uenic::app {

inline constexpr sim::Picos kOneSecondPs = 1'000'000 * sim::kMicrosecond;

/// What no first timeout exceeds.
[[nodiscard]] sim::Picos longest_first_timeout(const testbench::Scenario& scenario,
                                               const fabric::Routes& routes);

/// Four times what all the retries of a packet take, with queues and the slowest pacing.
[[nodiscard]] sim::Picos give_up_time(const testbench::Scenario& scenario,
                                      const fabric::Routes& routes);

}  // namespace uenic::app
