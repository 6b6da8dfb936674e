#include "tlm/blocks/receive/receive_window.hpp"

namespace uenic::model {

std::uint64_t ReceiveWindow::bitmap_from(wire::Psn first) const {
  if (held_ == 0 && base_ == expected_) return 0;
  const std::uint64_t bits = words_[index(first)].arrived >> first % 64 |
                             words_[index(first + 64)].arrived << 1 << (63 - first % 64);
  return bits & wire::bits_within(first, base_, size_pkts_);
}

void ReceiveWindow::receive(wire::Psn psn, bool is_kept) {
  if (psn == base_ && held_ == 0 && !is_kept) {
    expected_ = ++base_;
    return;
  }
  Word& word = words_[index(psn)];
  word.arrived |= bit(psn);
  ++held_;
  if (is_kept) {
    word.kept |= bit(psn);
    ++kept_;
  }
  for (; holds(expected_); ++expected_) --held_;
  advance();
}

void ReceiveWindow::clear(wire::Psn psn) {
  if (!keeps_any() || !has_room_for(psn)) return;
  for (wire::Psn cleared = base_; cleared != psn + 1 && keeps_any(); ++cleared) {
    if (!keeps(cleared)) continue;
    words_[index(cleared)].kept &= ~bit(cleared);
    --kept_;
  }
  advance();
}

void ReceiveWindow::advance() {
  for (; base_ != expected_ && !keeps(base_); ++base_) words_[index(base_)].arrived &= ~bit(base_);
}

}  // namespace uenic::model
