#pragma once

#include <cstdint>

namespace uenic::wire {

/// A packet sequence number. PSNs count modulo 2^32, so compare them only by distance.
using Psn = std::uint32_t;

/// How many packets `a` is later than `b`; negative if it is earlier.
constexpr std::int32_t psn_distance(Psn a, Psn b) { return static_cast<std::int32_t>(a - b); }

constexpr bool psn_later(Psn a, Psn b) { return psn_distance(a, b) > 0; }

constexpr Psn psn_add(Psn base, std::int32_t offset) { return base + static_cast<Psn>(offset); }

}  // namespace uenic::wire
