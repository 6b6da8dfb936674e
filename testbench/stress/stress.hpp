#pragma once

#include <cstdint>

#include "testbench/cosim/run_options.hpp"
#include "testbench/stress/coverage.hpp"

namespace uenic::bench {

struct StressResult : CheckResult {
  std::uint64_t events = 0;  ///< frames, sends, register writes and resends; not the steps of walks
  CoverCounts coverage;
};

/// Runs RandomTraffic against the RTL and the model in lockstep, until `events` have committed or
/// the two differ. It runs SystemC, so only once a process.
StressResult stress(const RunOptions& options, std::uint64_t events);

}  // namespace uenic::bench
