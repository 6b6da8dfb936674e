#include "tlm/blocks/window/retransmit_timers_rules.hpp"

#include <algorithm>
#include <limits>

#include "tlm/blocks/wrapping_time.hpp"

namespace uenic::model {
namespace {

/// After so many in a row, the timer alone is left. That is what ends a connection.
constexpr std::uint8_t kMaxProbes = 6;
constexpr std::uint32_t kLongestPauseNs = (1U << 26) - 1;
constexpr std::uint32_t kLongestSilenceNs = (1U << 24) - 1;
constexpr unsigned kMostQueryDoublings = 7;

/// From once to twice the time. First PSNs are random, so senders that were in step part.
std::uint32_t spread(std::uint32_t time_ns, wire::Psn psn) {
  return time_ns + static_cast<std::uint32_t>(std::uint64_t{time_ns} * (psn % 256) / 256);
}

bool waits_for_scheduler(const Txn& txn) { return txn.sack.scheduled && txn.pool.ordered; }

bool is_base_as_first_sent(const Txn& step) {
  return step.ev.first && step.pool.resends == 0 && !step.pool.deferred;
}

/// A probe carries bits 22:7 of its send time.
std::uint32_t probe_sent_ns(const Event& ack) {
  const std::uint32_t now = ack.now_ns >> kProbeTimeShift;
  return (now - static_cast<std::uint16_t>(now - ack.opaque)) << kProbeTimeShift;
}

}  // namespace

void RetransmitTimersRules::process(Txn& txn) {
  const Event& event = txn.ev;
  if (reg::kTimeout.holds(event.address)) {
    timeouts_ns_[reg::kTimeout.index(event.address)] = reg::kTimeoutNs.of(event.data);
  } else if (reg::kTimeoutShift.holds(event.address)) {
    rtt_shifts_[reg::kTimeoutShift.index(event.address)] = reg::kTimeoutShiftBits.of(event.data);
  }
  if (txn.sack.verdict != Verdict::kAccepted) return;

  Connection& connection = connections_[txn.lookup.slot];
  follow_queries(txn, connection);
  switch (event.kind) {
    case EventKind::kOpen:
      connection.failed = false;
      connection.newest_sent_ns = connection.progress_ns = connection.base_moved_ns = event.now_ns;
      connection.late_ns = 0;
      await_answer(txn, connection);
      if (walk_.slot == txn.lookup.slot) walk_.expired = false;
      break;
    case EventKind::kSend:
      if (txn.sack.fresh) on_send(txn, connection);
      if (event.scheduled) txn.timer.pause_ns = pause_ns(txn, connection);
      break;
    case EventKind::kAck:
      on_ack(txn, connection);
      break;
    case EventKind::kNack:
      on_nack(txn, connection);
      break;
    case EventKind::kResend:
      on_resend(txn, connection);
      break;
    case EventKind::kFail:
      if (!connection.failed) txn.timer.error = ErrorCause::kRetryLimit;
      break;
    case EventKind::kStep:
      on_step(txn, connection);
      break;
    case EventKind::kWalkEnd:
      on_walk_end(txn, connection);
      break;
    default:
      break;
  }

  TimerResult& result = txn.timer;
  result.failed = connection.failed |= result.error != ErrorCause::kNone;
  result.armed = connection.armed |= result.arm;
  result.walk_queued = connection.walk_queued |= result.queue_walk;
  result.newest_sent_ns = connection.newest_sent_ns;
  result.progress_ns = connection.progress_ns;
  result.base_moved_ns = connection.base_moved_ns;
  result.late_ns = connection.late_ns;
  result.probe_due_ns = connection.probe_due_ns;
  result.probes_sent = connection.probes_sent;
  result.query_due_ns = connection.query_due_ns;
  result.queries_sent = connection.queries_sent;
  if (result.arm && uses_probes(txn) && connection.probes_sent != kMaxProbes &&
      is_before(connection.probe_due_ns, result.wake_ns)) {
    result.wake_ns = connection.probe_due_ns;
  }
}

// A base that has arrived has no timer. Its response is asked for at once, unless the peer has just
// said that it is still to come, and then with backoff until the retries are used up.
void RetransmitTimersRules::follow_queries(Txn& txn, Connection& connection) const {
  const Event& event = txn.ev;
  const SackResult& sack = txn.sack;
  if (!sack.base_unanswered) {
    connection.query_due_ns = connection.queries_sent = 0;
    return;
  }
  if (connection.failed) return;
  const bool is_deferred = event.defers && sack.psn == sack.base_psn;
  if (event.kind == EventKind::kAck &&
      (sack.base_moved || connection.queries_sent == 0 || is_deferred)) {
    connection.queries_sent = 0;
    txn.timer.queries = !event.defers;
  } else if (event.kind != EventKind::kWalkEnd || !event.timed ||
             is_before(event.stamp_ns, connection.query_due_ns)) {
    return;
  } else if (connection.queries_sent > config_.retransmit_max_retries) {
    txn.timer.error = ErrorCause::kRetryLimit;
    return;
  } else {
    txn.timer.queries = true;
  }
  const std::uint64_t wait_ns =
      std::max<std::uint64_t>(timeouts_ns_[0], 2ULL * txn.signal.peak_rtt_ns)
      << std::min<unsigned>(connection.queries_sent, kMostQueryDoublings);
  connection.query_due_ns = event.now_ns + static_cast<std::uint32_t>(std::min<std::uint64_t>(
                                               wait_ns, reg::kTimeoutNs.of(~0U)));
  if (connection.queries_sent != std::numeric_limits<std::uint8_t>::max())
    ++connection.queries_sent;
}

// In a deep queue ACKs come seldom, and a probe takes long anyway, so it waits half a round trip.
std::uint32_t RetransmitTimersRules::silence_ns(const Txn& txn) const {
  return std::max(config_.probe_ns, std::min(txn.signal.smooth_rtt_ns / 2, kLongestSilenceNs));
}

void RetransmitTimersRules::await_answer(const Txn& txn, Connection& connection) const {
  connection.probe_due_ns = txn.ev.now_ns + silence_ns(txn);
  connection.probes_sent = 0;
}

// The pause is a share of the wait so far, so the tries of any number of senders die down. A probe
// costs the receiver's link little, so it may come more often than a whole packet.
std::uint32_t RetransmitTimersRules::pause_ns(const Txn& send, const Connection& connection) const {
  const std::uint32_t waited_ns = send.ev.now_ns - connection.progress_ns;
  const std::uint32_t least_ns =
      send.signal.target_ns + (waited_ns >> (probes_with_syn(send) ? 5 : 2));
  return spread(std::min(least_ns, kLongestPauseNs), send.sack.psn);
}

void RetransmitTimersRules::on_send(Txn& txn, Connection& connection) {
  const std::uint32_t now_ns = txn.ev.now_ns;
  Timer& timer = timers_[txn.pool.index];
  timer = {.running = txn.sack.oldest_is_target, .started_ns = now_ns};
  report(timer, txn.timer);
  // After a long silence the old value could wrap into the future.
  if (txn.sack.outstanding == 1) connection.newest_sent_ns = now_ns;
  await_answer(txn, connection);
  txn.timer.arm = !connection.armed && !connection.failed;
  // The RTT may fall while a connection sleeps, so it never sleeps beyond the least timeout.
  txn.timer.wake_ns = now_ns + timeouts_ns_[0];
}

void RetransmitTimersRules::on_ack(Txn& txn, Connection& connection) {
  const SackResult& sack = txn.sack;
  // A probe's time wraps after 2^23 ns. One that may have taken half of that could pass for later
  // than the packets that followed it, so it counts only while the connection stands still.
  const bool answers_probe = txn.ev.probe && uses_probes(txn) &&
                             (txn.signal.peak_rtt_ns >> 22 == 0 || connection.probes_sent != 0);
  if (sack.base_moved) connection.base_moved_ns = txn.ev.now_ns;
  if (sack.newly_acked != 0) {
    connection.progress_ns = txn.ev.now_ns;
    await_answer(txn, connection);
    if (sack.has_oldest) touch_oldest(txn, connection);
  }
  const std::uint32_t sent_ns = answers_probe ? probe_sent_ns(txn.ev) : txn.signal.sent_ns;
  if (txn.signal.has_rtt && sack.pending) {
    const auto late_ns = std::max(ns_between(sent_ns, connection.newest_sent_ns), 0);
    connection.late_ns = std::max(connection.late_ns - (connection.late_ns >> 10),
                                  static_cast<std::uint32_t>(late_ns));
  }
  if ((txn.signal.has_rtt || answers_probe) && is_before(connection.newest_sent_ns, sent_ns)) {
    connection.newest_sent_ns = sent_ns;
  }
  const bool has_holes = sack.outstanding > sack.used - sack.acked_span;
  txn.timer.queue_walk = config_.retransmit_fast && (has_holes || answers_probe) &&
                         !connection.failed && !connection.walk_queued;
  txn.timer.walk_whole = answers_probe;
}

void RetransmitTimersRules::on_nack(Txn& txn, const Connection& connection) {
  if (txn.sack.refuses) txn.timer.pause_ns = pause_ns(txn, connection);
  if (connection.failed) return;
  if (txn.pool.resend) txn.timer.resend = ResendCause::kNack;
  if (txn.sack.refuses || (txn.ev.trimmed && txn.sack.scheduled)) {
    // The peer is there and the path leads to it, so the tries start afresh.
    Timer& timer = timers_[txn.pool.index];
    timer.retries = 0;
    report(timer, txn.timer);
    txn.timer.probes = txn.sack.refuses && probes_with_syn(txn);
  }
  // Once the peer has answered, the first PSN stands.
  if (txn.ev.action == NackAction::kRestart && !txn.sack.knows_peer) {
    txn.timer.error = ErrorCause::kNackRestart;
  }
  // A peer that has freed the connection at the first copy of its close refuses the second.
  if (txn.ev.action == NackAction::kFail && !txn.sack.closing) {
    txn.timer.error = ErrorCause::kNackFatal;
  }
}

void RetransmitTimersRules::on_resend(Txn& txn, Connection& connection) {
  if (connection.failed || !txn.pool.resend) return;
  if (txn.ev.expiry) {
    Timer& timer = timers_[txn.pool.index];
    const bool gives_up =
        txn.ev.cause != ResendCause::kNone && timer.retries >= config_.retransmit_max_retries;
    timer.started_ns = txn.ev.now_ns;
    if (!gives_up && timer.retries != std::numeric_limits<std::uint8_t>::max()) ++timer.retries;
    txn.timer.expired = true;
    await_answer(txn, connection);  // a peer that answers gets more tries than a silent one
    report(timer, txn.timer);
    if (gives_up) {
      txn.timer.error = ErrorCause::kRetryLimit;
      return;
    }
  }
  txn.timer.resend = txn.ev.cause;
}

void RetransmitTimersRules::on_step(Txn& txn, Connection& connection) {
  const SackResult& sack = txn.sack;
  if (txn.ev.first && !txn.ev.timed) connection.walk_queued = false;
  if (!sack.pending) return;
  const Timer* timer = sack.oldest_is_target ? &touch_oldest(txn, connection) : nullptr;
  if (connection.failed) return;

  if (txn.ev.timed) {
    if (timer != nullptr) check_timer(txn, *timer);
    if (walk_.expired && !config_.retransmit_by_firmware && (sack.is_hole || !walk_.holes_only)) {
      txn.timer.propose = txn.pool.deferred ? ResendCause::kNack : ResendCause::kTimeout;
    }
  } else {
    check_evidence(txn, connection);
  }
  if (waits_for_scheduler(txn)) txn.timer.propose = ResendCause::kNone;
}

void RetransmitTimersRules::check_evidence(Txn& step, const Connection& connection) const {
  const bool is_overtaken = ns_between(step.pool.sent_ns, connection.newest_sent_ns) >
                            std::int64_t{reorder_window_ns(step.signal, connection)};
  if (is_overtaken && !step.pool.deferred && (step.sack.is_hole || step.ev.whole)) {
    step.timer.propose = ResendCause::kSack;
  }
  // Under spraying nearly every ACK leaves holes, and none left before a base that went only once.
  step.timer.all_young =
      config_.reorder_max_ns != 0 && is_base_as_first_sent(step) && !is_overtaken;
}

// A packet may be twice as late as any has lately been. A path whose queue grows g times as fast as
// it drains shows 1 / (1 + g) of its delay in the RTTs so far, so 8 times their spread is a bound.
std::uint32_t RetransmitTimersRules::reorder_window_ns(const SignalResult& signal,
                                                       const Connection& connection) const {
  const std::uint32_t one_path_ns = signal.min_rtt_ns >> config_.retransmit_reorder_shift;
  if (config_.reorder_max_ns == 0) return one_path_ns;
  const std::uint64_t spread_ns = signal.peak_rtt_ns - signal.min_rtt_ns;
  const std::uint64_t late_ns = std::min(2 * std::uint64_t{connection.late_ns}, 8 * spread_ns);
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(
      one_path_ns + config_.reorder_min_ns + late_ns, config_.reorder_max_ns));
}

void RetransmitTimersRules::check_timer(Txn& step, const Timer& timer) {
  // Resending the packet restarts its timer too, so one that is about to be resent has time.
  const bool started_later = is_within(timer.started_ns, step.pool.sent_ns, step.ev.now_ns);
  std::uint32_t deadline_ns = started_later ? timer.started_ns : step.pool.sent_ns;
  if (waits_for_scheduler(step)) deadline_ns = step.ev.stamp_ns;
  const std::uint32_t wait_ns = timeout_ns(step, timer.retries);
  deadline_ns += config_.retransmit_spread ? spread(wait_ns, step.sack.psn) : wait_ns;

  walk_.slot = step.lookup.slot;
  walk_.holes_only = step.sack.is_hole;
  walk_.expired = step.timer.expiry = !is_before(step.ev.stamp_ns, deadline_ns);
  if (!walk_.expired && (!walk_.wake_ns || is_before(deadline_ns, *walk_.wake_ns))) {
    walk_.wake_ns = deadline_ns;
  }

  // Packets leave in order, so no timer started before the base left, unless that was a resend.
  const std::uint32_t soonest_ns = step.pool.sent_ns + timeout_ns(step);
  if (is_base_as_first_sent(step) && timer.retries == 0 &&
      is_before(step.ev.stamp_ns, soonest_ns)) {
    step.timer.all_young = true;
    walk_.wake_ns = soonest_ns;
  }
}

void RetransmitTimersRules::on_walk_end(Txn& txn, Connection& connection) {
  if (txn.ev.timed) {
    // No timer that starts or restarts after the walk began can end before this.
    const std::uint32_t soonest_ns = txn.ev.stamp_ns + timeouts_ns_[0];
    const bool found_sooner = walk_.wake_ns && !is_before(soonest_ns, *walk_.wake_ns);
    connection.armed = false;
    txn.timer.arm = (txn.sack.has_oldest || txn.sack.base_unanswered) && !connection.failed &&
                    txn.timer.error == ErrorCause::kNone;
    txn.timer.wake_ns = found_sooner ? *walk_.wake_ns : soonest_ns;
    if (uses_probes(txn) && connection.probes_sent != kMaxProbes &&
        !is_before(txn.ev.stamp_ns, connection.probe_due_ns)) {
      connection.probe_due_ns =
          txn.ev.now_ns + (spread(silence_ns(txn), txn.sack.base_psn) << connection.probes_sent++);
      txn.timer.probes =
          txn.timer.arm && txn.sack.has_oldest && (txn.signal.sampled || probes_with_syn(txn));
    }
  }
  walk_ = {};
}

// An ACK reaches one timer. Any other whose packet it made the oldest starts when it is next
// touched, from the latest time at which that can have happened.
const RetransmitTimersRules::Timer& RetransmitTimersRules::touch_oldest(
    Txn& txn, const Connection& connection) {
  Timer& timer = timers_[txn.pool.oldest_index];
  if (!timer.running) {
    timer.running = true;
    timer.started_ns = txn.sack.oldest_is_base ? connection.base_moved_ns : connection.progress_ns;
  }
  report(timer, txn.timer);
  return timer;
}

std::uint32_t RetransmitTimersRules::timeout_ns(const Txn& txn, std::uint8_t retries) const {
  const std::size_t backoff = std::min<std::size_t>(retries, timeouts_ns_.size() - 1);
  if (rtt_shifts_[backoff] == 0) return timeouts_ns_[backoff];
  const SignalResult& signal = txn.signal;
  const std::uint64_t rtt_ns =
      std::max(signal.smooth_rtt_ns, signal.peak_rtt_ns - signal.peak_rtt_ns / 4);
  return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(
      rtt_ns << rtt_shifts_[backoff], timeouts_ns_[backoff], reg::kTimeoutNs.of(~0U)));
}

void RetransmitTimersRules::report(const Timer& timer, TimerResult& result) {
  result.has_timer = true;
  result.running = timer.running;
  result.started_ns = timer.started_ns;
  result.retries = timer.retries;
}

}  // namespace uenic::model
