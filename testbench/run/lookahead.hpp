#pragma once

#include "testbench/run/run.hpp"

namespace uenic::bench {

/// How far hosts and ports may run ahead of each other: the fastest link's delay, or 0 if anything
/// reaches a host by another way than the fabric. It depends on nothing that only observes the run.
sim::Picos lookahead_of(const ScenarioOptions& options);

}  // namespace uenic::bench
