#pragma once

#include <cstdint>

// The NIC keeps times in nanoseconds modulo 2^32, so they compare only by distance.
namespace uenic::model {

/// A probe's `probe_opaque` is its send time in units of 2^7 ns.
inline constexpr unsigned kProbeTimeShift = 7;

constexpr std::int32_t ns_between(std::uint32_t from, std::uint32_t to) {
  return static_cast<std::int32_t>(to - from);
}

constexpr bool is_before(std::uint32_t a, std::uint32_t b) { return ns_between(b, a) < 0; }

/// Whether `time` lies from `from` to `to`, both included. It holds for times of any age.
constexpr bool is_within(std::uint32_t time, std::uint32_t from, std::uint32_t to) {
  return time - from <= to - from;
}

/// The full time that is nearest to `near_ns` and wraps to `time`.
constexpr std::uint64_t unwrap_ns(std::uint32_t time, std::uint64_t near_ns) {
  return near_ns +
         static_cast<std::uint64_t>(ns_between(static_cast<std::uint32_t>(near_ns), time));
}

constexpr std::uint64_t first_tick_from(std::uint64_t time_ns, std::uint32_t tick_ns) {
  return (time_ns + tick_ns - 1) / tick_ns * tick_ns;
}

}  // namespace uenic::model
