#pragma once

#include <algorithm>
#include <cstdint>
#include <tuple>

#include "tlm/wire/psn.hpp"
#include "uenic/model/csr.hpp"

// Receiver credit (RCCC). Grants and targets are running totals, so a lost one does no harm.
namespace uenic::model::credit {

/// A total travels in 24 bits, as so many of these; in bytes it wraps like a PSN.
inline constexpr std::uint32_t kUnitBytes = 256;

constexpr std::uint32_t to_field(std::uint32_t total_bytes) {
  return (total_bytes + kUnitBytes - 1) / kUnitBytes;
}
constexpr std::uint32_t from_field(std::uint32_t units) { return units * kUnitBytes; }

/// An account is known by the other end's address and the `ccc_id` that the sender chose.
using Key = std::tuple<std::uint64_t, std::uint64_t, std::uint8_t>;

/// What a sender may use before it hears from the receiver, and ask for at a time: NSCC's largest
/// window.
inline std::uint32_t window_bytes(const Config& config) {
  const std::uint64_t bytes =
      std::uint64_t{config.nscc_base_rtt_ns} * config.nscc_max_rate_q12 >> 12;
  return static_cast<std::uint32_t>(std::max<std::uint64_t>(bytes, 2ULL * config.mtu_bytes));
}

}  // namespace uenic::model::credit
