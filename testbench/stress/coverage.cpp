#include "testbench/stress/coverage.hpp"

#include "tlm/nic/csr.hpp"

namespace uenic::bench {

void Coverage::sample(const RtlCommit& commit) {
  using namespace nic;
  std::size_t index = 0;
  const auto cover = [&](std::string_view name, bool hit) {
    if (index == counts_.size()) counts_.emplace_back(name, 0);
    counts_[index++].second += hit ? 1 : 0;
  };
  const auto is_ack = [](const Txn& txn) {
    return txn.ev.kind == EventKind::kAck && txn.sack.verdict == Verdict::kAccepted;
  };
  const Txn& txn = commit.txn;
  const SackResult& sack = txn.sack;
  const bool ack = is_ack(txn);
  const bool adjacent = commit.left[kEventArbiter] == previous_cycle_ + 1;
  const bool same_connection = adjacent && previous_.lookup.slot == txn.lookup.slot;
  // The arbiter puts two events of one cycle in a row.
  const bool ack_meets_expiry =
      (ack && previous_.timer.expiry) || (txn.timer.expiry && is_ack(previous_));

  cover("ACK", ack);
  cover("stale or duplicate ACK", ack && sack.newly_acked == 0);
  cover("ACK that leaves holes", ack && sack.outstanding > sack.used - sack.acked_span);
  cover("ACK that frees several pages", ack && sack.freed_pages > 1);
  cover("ACK with no RTT sample", ack && !txn.signal.has_rtt);
  cover("ACK of what was never sent", sack.verdict == Verdict::kNeverSent);
  cover("unknown connection", sack.verdict == Verdict::kUnknownConnection);
  cover("malformed frame", txn.ev.frame >= FrameVerdict::kBadFcs);
  cover("ACK with the window across the PSN wrap",
        ack && sack.base_psn + sack.used < sack.base_psn);
  cover("RTT across the clock's wrap", txn.signal.has_rtt && txn.signal.sent_ns > txn.ev.now_ns);
  cover("back-pressure", commit.stalled);
  cover("ACKs back to back on one connection", same_connection && ack && is_ack(previous_));
  cover("rate changes back to back on one connection",
        same_connection && txn.rate.action != RateAction::kHold &&
            previous_.rate.action != RateAction::kHold);
  cover("ACK in the cycle of an expiry", same_connection && ack_meets_expiry);
  cover("acknowledged while queued for resend",
        txn.ev.kind == EventKind::kResend && sack.verdict == Verdict::kNotOutstanding);
  cover("table swap next to an ACK",
        adjacent && ((ack && reg::kRateSwap.holds(previous_.ev.address)) ||
                     (reg::kRateSwap.holds(txn.ev.address) && is_ack(previous_))));
  cover("rate cut", txn.rate.action == RateAction::kCut);
  cover("rate raise", txn.rate.action == RateAction::kRaise);
  cover("resend on a timeout", txn.timer.resend == ResendCause::kTimeout);
  cover("resend on SACK evidence", txn.timer.resend == ResendCause::kSack);
  cover("resend on a NACK", txn.timer.resend == ResendCause::kNack);
  cover("retry limit", txn.timer.error == ErrorCause::kRetryLimit);
  cover("full window", sack.verdict == Verdict::kWindowFull);
  cover("empty pool", sack.verdict == Verdict::kPoolEmpty);
  cover("reopened with packets outstanding", txn.ev.kind == EventKind::kOpen && !sack.was_empty);

  previous_ = txn;
  previous_cycle_ = commit.left[kEventArbiter];
}

}  // namespace uenic::bench
