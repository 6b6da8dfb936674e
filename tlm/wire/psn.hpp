#pragma once

#include <cstdint>

namespace uenic::wire {

/// A packet sequence number. PSNs count modulo 2^32, so compare them only by distance.
using Psn = std::uint32_t;

/// How many packets `a` is later than `b`; negative if it is earlier.
constexpr std::int32_t psn_distance(Psn a, Psn b) { return static_cast<std::int32_t>(a - b); }

constexpr bool psn_later(Psn a, Psn b) { return psn_distance(a, b) > 0; }

constexpr Psn psn_add(Psn base, std::int32_t offset) { return base + static_cast<Psn>(offset); }

/// Bit i is set if `first` + i is among the `count` from `start` on, which is under 2^30.
constexpr std::uint64_t bits_within(Psn first, Psn start, std::uint32_t count) {
  const auto below = [](std::int64_t bits) {
    return bits <= 0 ? 0 : bits >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << bits) - 1;
  };
  const std::int64_t from = psn_distance(start, first);
  return below(from + count) & ~below(from);
}

}  // namespace uenic::wire
