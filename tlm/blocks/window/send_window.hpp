#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "tlm/wire/psn.hpp"

namespace uenic::model {

/// One connection's packets from the oldest whose response has not come up to the next to send:
/// which of them wait for an ACK, which have had their response, and which message each belongs to.
class SendWindow {
 public:
  SendWindow() = default;
  SendWindow(wire::Psn start, std::uint32_t size_pkts);

  [[nodiscard]] wire::Psn base() const { return base_; }
  [[nodiscard]] wire::Psn next() const { return base_ + used_; }
  [[nodiscard]] std::uint32_t used() const { return used_; }
  [[nodiscard]] std::uint32_t outstanding() const { return outstanding_; }
  /// Packets from the base through the highest acknowledged one.
  [[nodiscard]] std::uint32_t acked_span() const { return acked_span_; }
  [[nodiscard]] bool holds(wire::Psn psn) const { return psn - base_ < used_; }
  [[nodiscard]] bool waits(wire::Psn psn) const;
  /// The first packet in the window of the message of `psn`, which the window holds.
  [[nodiscard]] wire::Psn message_start(wire::Psn psn) const;
  /// The first packet that waits, from `from` on; `from` is in the window or next().
  [[nodiscard]] std::optional<wire::Psn> first_waiting(wire::Psn from) const;
  /// Bit PSN modulo the size is set for each packet that waits.
  [[nodiscard]] std::span<const std::uint64_t> bitmap() const { return {bits_.data(), words()}; }
  /// Likewise for each that starts a message; a bit stays until its place is taken again.
  [[nodiscard]] std::span<const std::uint64_t> starts() const {
    return {bits_.data() + words(), words()};
  }

  /// Takes the next PSN; the window must have room.
  void send(bool starts_message);
  /// Bit i stands for `first` + i. A PSN outside the window changes nothing.
  void acknowledge(wire::Psn first, std::uint64_t bits = 1);
  void acknowledge_oldest(std::uint32_t count);
  /// A packet in the window, which has been acknowledged, has had its response too.
  void answer(wire::Psn psn) { answered(psn) |= std::uint64_t{1} << psn % 64; }
  /// Moves the base past the oldest `count` packets, which have been acknowledged, and on past
  /// those that have had their response. Returns how far it went.
  std::uint32_t retire(std::uint32_t count);

 private:
  [[nodiscard]] std::size_t words() const { return (index_mask_ + 1) / 64; }
  [[nodiscard]] std::uint32_t index(wire::Psn psn) const { return psn & index_mask_; }
  std::uint64_t& answered(wire::Psn psn) { return bits_[2 * words() + index(psn) / 64]; }

  wire::Psn base_ = 0;
  wire::Psn newest_start_ = 0;  // of the newest message, or the base if that is later
  std::uint32_t used_ = 0;
  std::uint32_t outstanding_ = 0;
  std::uint32_t acked_span_ = 0;
  std::uint32_t index_mask_ = 0;
  std::vector<std::uint64_t> bits_;  // bitmap(), starts(), then answered()
};

}  // namespace uenic::model
