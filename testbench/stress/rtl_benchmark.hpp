#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "testbench/cosim/run_options.hpp"

namespace uenic::testbench {

/// Throughput and latency of the RTL. They are in cycles, and so the same on any machine.
struct RtlBenchmark : CheckResult {
  struct Load {
    std::string name;
    bool is_plain = true;  ///< the shortest ACK, with no congestion fields
    std::uint64_t acks = 0;
    std::uint64_t beats = 0;
    std::uint64_t refused_beats = 0;
    std::uint64_t idle_cycles = 0;  ///< between two ACKs, with no commit of one
    std::uint64_t rate_changes = 0;

    [[nodiscard]] double acks_per_cycle() const {
      return static_cast<double>(acks) / static_cast<double>(std::max(acks + idle_cycles, beats));
    }
  };

  std::vector<Load> loads;
  RtlStatistics statistics;
  unsigned latency_gap_cycles = 0;  ///< the most by which a block's RTL and model differ
  std::vector<std::string> misses;  ///< of the targets in docs/results.md
};

/// Offers ACKs with no gap, in lockstep. It elaborates SystemC, which a process can do only once.
/// Throws InputError if the variant cannot be built.
[[nodiscard]] RtlBenchmark benchmark_rtl(const RunOptions& options);

}  // namespace uenic::testbench
