#pragma once

#include <cstdint>
#include <vector>

#include "tlm/wire/psn.hpp"

namespace uenic::nic {

/// Which packets of one connection have arrived.
class ReceiveWindow {
 public:
  ReceiveWindow() = default;
  ReceiveWindow(wire::Psn start, std::uint32_t size_pkts)
      : expected_(start), size_pkts_(size_pkts), beyond_(size_pkts / 64) {}

  /// The first that is missing.
  [[nodiscard]] wire::Psn expected() const { return expected_; }
  /// How many have arrived beyond it.
  [[nodiscard]] std::uint32_t held() const { return held_; }
  [[nodiscard]] bool has_room_for(wire::Psn psn) const { return psn - expected_ < size_pkts_; }
  [[nodiscard]] bool holds(wire::Psn psn) const {
    return has_room_for(psn) && (word(psn) >> psn % 64 & 1U) != 0;
  }
  /// Bit i is holds(base + i).
  [[nodiscard]] std::uint64_t bitmap_from(wire::Psn base) const {
    if (held_ == 0) return 0;
    const std::uint64_t bits = word(base) >> base % 64 | word(base + 64) << 1 << (63 - base % 64);
    return bits & wire::bits_within(base, expected_, size_pkts_);
  }

  /// A packet that it has room for and does not hold.
  void receive(wire::Psn psn) {
    if (psn != expected_) return flip(psn, 1);
    for (++expected_; held_ != 0 && holds(expected_); ++expected_) flip(expected_, -1);
  }

 private:
  [[nodiscard]] std::size_t index(wire::Psn psn) const { return (psn & (size_pkts_ - 1)) / 64; }
  [[nodiscard]] std::uint64_t word(wire::Psn psn) const { return beyond_[index(psn)]; }
  void flip(wire::Psn psn, int change) {
    beyond_[index(psn)] ^= std::uint64_t{1} << psn % 64;
    held_ += static_cast<std::uint32_t>(change);
  }

  wire::Psn expected_ = 0;
  std::uint32_t size_pkts_ = 0;
  std::uint32_t held_ = 0;
  std::vector<std::uint64_t> beyond_;  // a ring, indexed by PSN
};

}  // namespace uenic::nic
