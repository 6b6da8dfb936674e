#pragma once

#include <cstdint>
#include <vector>

#include "tlm/wire/psn.hpp"

namespace uenic::model {

/// Which packets of one connection have arrived, and which of those have a response that is kept.
class ReceiveWindow {
 public:
  ReceiveWindow() = default;
  ReceiveWindow(wire::Psn start, std::uint32_t size_pkts)
      : base_(start), expected_(start), size_pkts_(size_pkts), words_(size_pkts / 64) {}

  /// The first that is missing or kept, and so the one after cack_psn.
  [[nodiscard]] wire::Psn base() const { return base_; }
  /// The first that is missing.
  [[nodiscard]] wire::Psn expected() const { return expected_; }
  /// How many have arrived beyond that.
  [[nodiscard]] std::uint32_t held() const { return held_; }
  [[nodiscard]] bool keeps_any() const { return kept_ != 0; }

  [[nodiscard]] bool has_room_for(wire::Psn psn) const { return psn - base_ < size_pkts_; }
  [[nodiscard]] bool holds(wire::Psn psn) const {
    return has_room_for(psn) && (words_[index(psn)].arrived & bit(psn)) != 0;
  }
  [[nodiscard]] bool keeps(wire::Psn psn) const {
    return keeps_any() && has_room_for(psn) && (words_[index(psn)].kept & bit(psn)) != 0;
  }
  /// Bit i is holds(first + i).
  [[nodiscard]] std::uint64_t bitmap_from(wire::Psn first) const;

  /// A packet that it has room for and does not hold.
  void receive(wire::Psn psn, bool is_kept);
  /// Forgets the responses up to `psn`, if that is in the window.
  void clear(wire::Psn psn);
  void clear_all() { clear(base_ + size_pkts_ - 1); }

 private:
  struct Word {
    std::uint64_t arrived = 0;
    std::uint64_t kept = 0;
  };

  [[nodiscard]] std::size_t index(wire::Psn psn) const { return (psn & (size_pkts_ - 1)) / 64; }
  static std::uint64_t bit(wire::Psn psn) { return std::uint64_t{1} << psn % 64; }
  void advance();

  wire::Psn base_ = 0;
  wire::Psn expected_ = 0;
  std::uint32_t size_pkts_ = 0;
  std::uint32_t held_ = 0;
  std::uint32_t kept_ = 0;
  std::vector<Word> words_;  // a ring, indexed by PSN
};

}  // namespace uenic::model
