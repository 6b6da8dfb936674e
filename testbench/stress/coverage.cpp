#include "testbench/stress/coverage.hpp"

#include "tlm/nic/csr.hpp"
#include "tlm/wire/nack_code.hpp"

namespace uenic::bench {
namespace {

/// Every sample names the same points in the same order.
auto counter_into(CoverCounts& counts) {
  return [&counts, index = std::size_t{0}](std::string_view name, bool hit) mutable {
    if (index == counts.size()) counts.emplace_back(name, 0);
    counts[index++].second += hit ? 1 : 0;
  };
}

}  // namespace

// So that a run with no event lists its points too.
Coverage::Coverage() {
  sample(RtlCommit{});
  sample(nic::Receipt{});
  for (auto& point : of_events_) point.second = 0;
}

void Coverage::sample(const RtlCommit& commit) {
  using namespace nic;
  auto cover = counter_into(of_events_);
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

  cover("ACK: accepted", ack);
  cover("ACK: stale or duplicate ACK", ack && sack.newly_acked == 0);
  cover("ACK: ACK that leaves holes", ack && sack.outstanding > sack.used - sack.acked_span);
  cover("ACK: ACK that frees several pages", ack && sack.freed_pages > 1);
  cover("ACK: ACK with no RTT sample", ack && !txn.signal.has_rtt);
  cover("ACK: ACK of what was never sent", sack.verdict == Verdict::kNeverSent);
  cover("ACK: request to close", ack && txn.ev.close_asked);
  cover("ACK: unknown connection", sack.verdict == Verdict::kUnknownConnection);
  cover("ACK: malformed frame", txn.ev.frame >= FrameVerdict::kBadFcs);
  cover("ACK: ACK with the window across the PSN wrap",
        ack && sack.base_psn + sack.used < sack.base_psn);
  cover("ACK: RTT across the clock's wrap",
        txn.signal.has_rtt && txn.signal.sent_ns > txn.ev.now_ns);
  cover("race: back-pressure", commit.stalled);
  cover("race: ACKs back to back on one connection", same_connection && ack && is_ack(previous_));
  cover("race: rate changes back to back on one connection",
        same_connection && txn.rate.action != RateAction::kHold &&
            previous_.rate.action != RateAction::kHold);
  cover("race: ACK in the cycle of an expiry", same_connection && ack_meets_expiry);
  cover("race: acknowledged while queued for resend",
        txn.ev.kind == EventKind::kResend && sack.verdict == Verdict::kNotOutstanding);
  cover("race: table swap next to an ACK",
        adjacent && ((ack && reg::kRateSwap.holds(previous_.ev.address)) ||
                     (reg::kRateSwap.holds(txn.ev.address) && is_ack(previous_))));
  cover("rate: rate cut", txn.rate.action == RateAction::kCut);
  cover("rate: rate raise", txn.rate.action == RateAction::kRaise);
  cover("rate: cut on a trim", txn.ev.trimmed && txn.rate.action == RateAction::kCut);
  cover("loss: resend on a timeout", txn.timer.resend == ResendCause::kTimeout);
  cover("loss: resend on SACK evidence", txn.timer.resend == ResendCause::kSack);
  cover("loss: resend on a NACK", txn.timer.resend == ResendCause::kNack);
  cover("loss: retry limit", txn.timer.error == ErrorCause::kRetryLimit);
  cover("firmware: expiry left to firmware", txn.timer.expired &&
                                                 txn.timer.resend == ResendCause::kNone &&
                                                 txn.timer.error == ErrorCause::kNone);
  cover("firmware: window inspected", txn.ev.kind == EventKind::kInspect && sack.used != 0);
  cover("firmware: failed by firmware",
        txn.ev.kind == EventKind::kFail && txn.timer.error != ErrorCause::kNone);
  cover("window: full window", sack.verdict == Verdict::kWindowFull);
  cover("window: empty pool", sack.verdict == Verdict::kPoolEmpty);
  cover("window: reopened with packets outstanding",
        txn.ev.kind == EventKind::kOpen && !sack.was_empty);

  const ScheduleResult& schedule = txn.schedule;
  const bool turn = txn.ev.scheduled && sack.verdict == Verdict::kAccepted;
  cover("scheduler: packet sent by the scheduler", schedule.emits && !txn.ev.retx);
  cover("scheduler: resend", schedule.emits && txn.ev.retx && !sack.in_order);
  cover("scheduler: resend on an ordered connection",
        schedule.emits && txn.ev.retx && sack.in_order);
  cover("scheduler: acknowledged while waiting for its turn", turn && txn.ev.retx && !sack.pending);
  cover("scheduler: stopped by a limit",
        schedule.emits && schedule.has_message && !schedule.queues);
  cover("scheduler: paced", schedule.queues && schedule.due_ns != txn.ev.now_ns);
  cover("scheduler: turn of a closed connection", txn.ev.scheduled && !turn);
  cover("scheduler: post refused", schedule.post_refused);
  cover("scheduler: waits for a page", schedule.parks);
  cover("scheduler: page withheld, with packets in flight", sack.page_withheld && sack.used != 0);
  cover("scheduler: page withheld, with none", sack.page_withheld && sack.used == 0);
  cover("scheduler: turn after a wait for a page", turn && txn.ev.paged && schedule.emits);
  cover("scheduler: pause after a peer had no room", schedule.emits && schedule.refused);
  cover("scheduler: probe with SYN", schedule.errand == nic::Errand::kProbe && !sack.knows_peer);
  cover("scheduler: one packet after a timeout", schedule.emits && schedule.timed_out);
  cover("scheduler: timer of a packet that waits for its turn",
        txn.ev.timed && sack.oldest_is_target && sack.scheduled && txn.pool.ordered);
  cover("NPM: cut on an NPM report",
        txn.ev.kind == EventKind::kNpm && txn.rate.action == RateAction::kCut);
  cover("NPM: NPM report that escalates", txn.signal.npm_escalates && txn.signal.steers);
  cover("NPM: ACK with a recent NPM report", ack && txn.signal.npm_bucket != 0);
  cover("loss: probe sent", schedule.errand == nic::Errand::kProbe);
  cover("loss: last probe before the timer", txn.timer.probes && txn.timer.probes_sent == 6);
  cover("loss: resend on a probe's ACK", txn.ev.whole && txn.timer.propose == ResendCause::kSack);

  const NsccResult& nscc = txn.nscc;
  cover("NSCC: proportional increase", nscc.action == WindowAction::kProportional);
  cover("NSCC: fast increase", nscc.action == WindowAction::kFast);
  cover("NSCC: fair increase", nscc.action == WindowAction::kFair);
  cover("NSCC: decrease", nscc.action == WindowAction::kDecrease);
  cover("NSCC: congested, too soon to decrease", nscc.action == WindowAction::kCongested);
  cover("NSCC: quick adapt", nscc.action == WindowAction::kQuickAdapt);
  cover("NSCC: ignored after quick adapt", nscc.action == WindowAction::kIgnore);
  cover("NSCC: loss", nscc.action == WindowAction::kLoss);
  cover("NSCC: receiver's penalty", nscc.action == WindowAction::kPenalty);
  cover("NSCC: window restored", nscc.action == WindowAction::kRestore);
  cover("NSCC: chosen with packets outstanding",
        nscc.action == WindowAction::kStart && sack.outstanding != 0);
  cover("NSCC: window changes back to back",
        same_connection && nscc.adjusts && previous_.nscc.new_units != 0);
  cover("path: oblivious or new path", schedule.emits && txn.path.mask != 0 && !txn.path.recycled);
  cover("path: recycled path", schedule.emits && txn.path.recycled && !txn.path.frozen);
  cover("path: recycled path while frozen", schedule.emits && txn.path.recycled && txn.path.frozen);

  crosses_.sample(commit, same_connection ? &previous_ : nullptr);
  previous_ = txn;
  previous_cycle_ = commit.left[kEventArbiter];
}

void Coverage::sample(const nic::Receipt& receipt) {
  using nic::Outcome;
  auto cover = counter_into(of_receipts_);
  const nic::Reply& reply = receipt.reply;
  const bool acks = receipt.replies && reply.nack_code == 0;
  cover("receiver: connection opened by a request", receipt.opened);
  cover("receiver: connection closed by its sender",
        receipt.closed && receipt.outcome == Outcome::kFresh);
  cover("receiver: duplicate request", receipt.outcome == Outcome::kDuplicate);
  cover("receiver: packet that the host cannot take yet",
        receipt.replies && receipt.reply.nack_code == wire::kNackNoMessages);
  cover("receiver: coalesced ACK", acks && reply.pkt_count > 1);
  cover("receiver: ACK on a flush timer", acks && receipt.is_flush);
  cover("receiver: ACK with SACK bits beyond the first 64",
        acks && reply.sack_offset - 8U < 0x8000);
  cover("receiver: ACK of a probe", acks && reply.probe);
  cover("receiver: connection opened by a probe", receipt.opened && reply.probe);
  cover("receiver: holder of a slot asked to close", acks && reply.asks_close);
  const auto cover_nack = [&](std::string_view name, std::uint8_t code) {
    cover(name, receipt.replies && reply.nack_code == code);
  };
  cover_nack("NACK: trimmed", wire::kNackTrimmed);
  cover_nack("NACK: no room for a connection", wire::kNackNoConnections);
  cover_nack("NACK: outside the window", wire::kNackOutsideWindow);
  cover_nack("NACK: out of order", wire::kNackOutOfOrder);
  cover_nack("NACK: unknown connection", wire::kNackUnknownConnection);
  cover_nack("NACK: closed", wire::kNackMismatch);
  cover_nack("NACK: never received", wire::kNackNeverReceived);
  cover_nack("NACK: bad SYN", wire::kNackBadSyn);
  cover_nack("NACK: wrong delivery mode", wire::kNackWrongMode);
  cover_nack("NACK: refused by the host", wire::kNackUnexpected);
}

CoverCounts Coverage::counts() const {
  CoverCounts all = of_events_;
  all.insert(all.end(), of_receipts_.begin(), of_receipts_.end());
  crosses_.append_to(all);
  return all;
}

}  // namespace uenic::bench
