#pragma once

#include <optional>
#include <set>

#include "tlm/wire/pds.hpp"

namespace uenic::testbench {

/// The packets whose response has come: an ACK has named them, or its `cack_psn` has covered them.
/// A SACK bit shows only that a packet arrived.
class AnsweredPsns {
 public:
  /// Takes every packet up to `psn` as answered.
  void cover(wire::Psn psn) {
    if (through_ && !wire::psn_later(psn, *through_)) return;
    through_ = psn;
    // The set is in the order of numbers, so the covered ones can wrap around its end.
    const wire::Psn oldest = psn - kHalfOfPsns;
    if (oldest > psn) named_.erase(named_.upper_bound(oldest), named_.end());
    named_.erase(oldest > psn ? named_.begin() : named_.upper_bound(oldest),
                 named_.upper_bound(psn));
    advance();
  }

  void add(const wire::Pds& ack) {
    cover(ack.cack_psn);
    if (ack.probe() || has(ack.ack_psn())) return;
    named_.insert(ack.ack_psn());
    advance();
  }

  /// The last of those that have no unanswered one before them.
  [[nodiscard]] std::optional<wire::Psn> through() const { return through_; }
  [[nodiscard]] bool has(wire::Psn psn) const {
    return through_ && (!wire::psn_later(psn, *through_) || named_.contains(psn));
  }

 private:
  static constexpr wire::Psn kHalfOfPsns = 1U << 31;

  void advance() {
    while (through_ && named_.erase(*through_ + 1) != 0) ++*through_;
  }

  std::optional<wire::Psn> through_;
  std::set<wire::Psn> named_;  // beyond through_
};

}  // namespace uenic::testbench
