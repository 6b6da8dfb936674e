#pragma once

#include <cstdint>
#include <vector>

#include "testbench/scenario/scenario.hpp"

namespace uenic::testbench {

/// A point of a cumulative distribution, which is linear between its points.
struct SizePoint {
  std::uint64_t bytes = 0;
  double probability = 1;
};

/// Traffic that follows a rule: one checked [[generator]].
struct Pattern {
  enum class Kind : std::uint8_t { kIncast, kPermutation, kRingAllreduce, kAllToAll, kPoisson };

  Kind kind = Kind::kIncast;
  Flow model;                        ///< what its flows share; an incast's has the `dst`
  std::vector<std::uint32_t> hosts;  ///< of an incast, the senders
  std::uint64_t seed = 0;

  // Poisson arrivals only.
  double offered_mbps = 0;  ///< by each host
  sim::Picos duration_ps = 0;
  std::vector<SizePoint> sizes;
};

/// How many flows expand() adds; for Poisson arrivals, on average.
[[nodiscard]] double expected_flows(const Pattern& pattern);

/// Appends the pattern's flows, which are the same for a seed on every machine.
void expand(const Pattern& pattern, std::vector<Flow>& flows);

}  // namespace uenic::testbench
