#pragma once

#include <cstdint>

// Random decisions are hashes of what they are about, so they do not depend on the order of events.
namespace uenic::sim {

/// The finalizer of SplitMix64: a bijection in which every input bit reaches every output bit.
constexpr std::uint64_t scramble(std::uint64_t value) {
  value += 0x9E3779B97F4A7C15;
  value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9;
  value = (value ^ value >> 27) * 0x94D049BB133111EB;
  return value ^ value >> 31;
}

template <typename... Values>
constexpr std::uint64_t hash_of(Values... values) {
  std::uint64_t hash = 0;
  ((hash = scramble(hash ^ static_cast<std::uint64_t>(values))), ...);
  return hash;
}

/// From 0 up to but not including 1.
constexpr double unit_fraction(std::uint64_t hash) {
  return static_cast<double>(hash >> 11) * 0x1p-53;
}

}  // namespace uenic::sim
