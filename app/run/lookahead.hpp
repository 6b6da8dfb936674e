#pragma once

#include "app/run/run.hpp"

namespace uenic::app {

/// How far hosts and ports may run ahead of each other: the fastest link's delay, or 0 if anything
/// reaches them by another way than a link. The counters are read this long after the last flow's
/// end, so it depends on the scenario alone.
sim::Picos lookahead_of(const testbench::Scenario& scenario);

/// Whether they must keep in step all the same. That costs speed, and changes no result.
bool needs_wheel(const ScenarioOptions& options);

}  // namespace uenic::app
