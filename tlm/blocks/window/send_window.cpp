#include "tlm/blocks/window/send_window.hpp"

#include <algorithm>
#include <bit>

namespace uenic::model {

SendWindow::SendWindow(wire::Psn start, std::uint32_t size_pkts)
    : base_(start), newest_start_(start), index_mask_(size_pkts - 1), bits_(3 * size_pkts / 64) {}

bool SendWindow::waits(wire::Psn psn) const {
  return holds(psn) && (bits_[index(psn) / 64] >> psn % 64 & 1U) != 0;
}

wire::Psn SendWindow::message_start(wire::Psn psn) const {
  if (psn - base_ >= newest_start_ - base_) return newest_start_;
  for (;; psn -= psn % 64 + 1) {
    if (const std::uint64_t bits = starts()[index(psn) / 64] << (63 - psn % 64)) {
      return psn - std::min(static_cast<wire::Psn>(std::countl_zero(bits)), psn - base_);
    }
    if (psn - base_ <= psn % 64) return base_;
  }
}

std::optional<wire::Psn> SendWindow::first_waiting(wire::Psn from) const {
  for (wire::Psn psn = from; holds(psn); psn += 64 - psn % 64) {
    const std::uint64_t bits = bits_[index(psn) / 64] >> psn % 64;
    if (bits == 0) continue;
    psn += static_cast<wire::Psn>(std::countr_zero(bits));
    if (holds(psn)) return psn;
    break;  // the bit is the ring's oldest end
  }
  return std::nullopt;
}

void SendWindow::send(bool starts_message) {
  const wire::Psn psn = next();
  if (starts_message) newest_start_ = psn;
  const std::uint64_t bit = std::uint64_t{1} << psn % 64;
  std::uint64_t& starts = bits_[words() + index(psn) / 64];
  starts = starts_message ? starts | bit : starts & ~bit;
  bits_[index(psn) / 64] |= bit;
  answered(psn) &= ~bit;
  ++used_;
  ++outstanding_;
}

void SendWindow::acknowledge(wire::Psn first, std::uint64_t bits) {
  bits &= wire::bits_within(first, base_, used_);
  if (bits == 0) return;
  const auto clear = [this](wire::Psn psn, std::uint64_t mask) {
    std::uint64_t& word = bits_[index(psn) / 64];
    outstanding_ -= static_cast<std::uint32_t>(std::popcount(word & mask));
    word &= ~mask;
  };
  clear(first, bits << first % 64);
  if (const std::uint64_t rest = bits >> 1 >> (63 - first % 64)) clear(first + 64, rest);
  acked_span_ = std::max(acked_span_, first - base_ + static_cast<wire::Psn>(std::bit_width(bits)));
}

void SendWindow::acknowledge_oldest(std::uint32_t count) {
  for (std::uint32_t ahead = 0; ahead < count; ahead += 64) {
    acknowledge(base_ + ahead, wire::bits_within(ahead, 0, count));
  }
}

std::uint32_t SendWindow::retire(std::uint32_t count) {
  while (count < used_ && (answered(base_ + count) >> (base_ + count) % 64 & 1U) != 0) ++count;
  if (newest_start_ - base_ < count) newest_start_ = base_ + count;
  base_ += count;
  used_ -= count;
  acked_span_ -= count;
  return count;
}

}  // namespace uenic::model
