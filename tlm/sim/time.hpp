#pragma once

#include <cstdint>

namespace uenic::sim {

/// Simulated time, which is also SystemC's default resolution.
using Picos = std::uint64_t;

inline constexpr Picos kNanosecond = 1000;
inline constexpr Picos kMicrosecond = 1000 * kNanosecond;
inline constexpr Picos kNever = ~Picos{0};

/// How long `bytes` take on a line, rounded up.
constexpr Picos line_time(std::uint64_t bytes, std::uint32_t rate_mbps) {
  return (bytes * 8'000'000 + rate_mbps - 1) / rate_mbps;
}

}  // namespace uenic::sim
