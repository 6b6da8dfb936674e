#include "tlm/nic/tx_scheduler.hpp"

#include <algorithm>
#include <bit>

#include "tlm/nic/nscc.hpp"

namespace uenic::nic {
namespace {

constexpr unsigned kGapShift = 8;
constexpr std::uint64_t kMillibitsPerByte = 8000;  // Mb/s times ns counts thousandths of a bit

/// The rate is rounded up to a mantissa of 9 bits, so pacing is up to 0.4% fast and never slow.
std::uint64_t interval_of(std::uint32_t line_bytes, std::uint32_t rate_mbps) {
  if (rate_mbps >> 21 != 0) return interval_of(line_bytes, rate_mbps / 2) / 2;  // beyond the RTL
  const int shift = std::countl_zero(rate_mbps | 1U) - 11;
  const std::uint32_t mantissa = 256 | rate_mbps << shift >> 12;
  const std::uint64_t byte_time = (std::uint32_t{kMillibitsPerByte} << kGapShift) / (mantissa + 1);
  return (line_bytes * byte_time << shift >> 12) % (std::uint64_t{1} << 36);
}

/// From 3/4 to 5/4 of the bytes, and on average all. Slow senders that fall into step would stay
/// so: each of their packets would meet the queue of the others', and draw another cut.
std::uint32_t dithered(std::uint32_t line_bytes, wire::Psn psn) {
  const std::uint32_t reversed = (psn & 1) << 3 | (psn & 2) << 1 | (psn & 4) >> 1 | (psn & 8) >> 3;
  return line_bytes * (49 + 2 * ((reversed ^ psn >> 4) & 15)) / 64;
}

bool is_resend_turn(const Event& event) { return event.scheduled && event.retx; }

}  // namespace

void TxScheduler::process(Txn& txn) {
  const Event& event = txn.ev;
  ScheduleResult& result = txn.schedule;
  if (event.scheduled) {
    Connection& served = connections_[txn.lookup.slot];
    (event.paged ? served.parked : served.queued) = false;
  }
  if (txn.sack.verdict != Verdict::kAccepted || !txn.sack.scheduled) {
    result.post_refused = event.kind == EventKind::kPost;
    return;
  }

  Connection& connection = connections_[txn.lookup.slot];
  if (event.kind == EventKind::kOpen) {
    connection = {.queued = connection.queued,
                  .parked = connection.parked,
                  .since_ns = event.now_ns,
                  .lost_ring = std::vector<std::uint64_t>(window_pkts_ / 64)};
  }
  follow_peer(txn, connection);
  const bool found_no_page =
      event.scheduled && !event.retx && !txn.sack.live && txn.sack.pool_is_empty;
  result.parks = found_no_page && !std::exchange(connection.parked, true);

  const std::uint32_t bytes = follow_message(txn, connection);
  if (txn.sack.in_order) {
    follow_losses_in_order(txn, connection);
  } else {
    follow_losses(txn, connection);
  }
  const bool may_send = offer(txn, connection);
  pace(txn, bytes, connection);

  result.queues = may_send && !connection.queued;
  connection.queued |= may_send;
  result.ack_request = event.retx || result.message_sent || !may_send;
  result.syn = !connection.established;
  result.refused = connection.refused;
  result.timed_out = connection.timed_out;
  result.peer_pdcid = connection.peer_pdcid;
  result.has_message = connection.has_message;
  result.bytes_left = connection.bytes_left;
  result.offer_bytes =
      static_cast<std::uint16_t>(std::min<std::uint32_t>(connection.bytes_left, config_.mtu_bytes));
  result.lost = static_cast<std::uint16_t>(connection.lost);
  result.gap = connection.gap;
}

void TxScheduler::follow_peer(const Txn& txn, Connection& connection) {
  const Event& event = txn.ev;
  if (event.kind == EventKind::kAck && !connection.established) {
    connection.established = true;
    connection.peer_pdcid = event.peer_pdcid;
  }
  connection.refused = !connection.established && (connection.refused || event.no_room);
  connection.timed_out = txn.timer.expired || (connection.timed_out && txn.sack.newly_acked == 0);
  if (txn.sack.base_moved) {
    connection.mpr = event.mpr;
    connection.going_back = false;
  }
}

std::uint32_t TxScheduler::follow_message(Txn& txn, Connection& connection) const {
  const Event& event = txn.ev;
  ScheduleResult& result = txn.schedule;
  std::uint32_t bytes = config_.mtu_bytes;
  if (event.kind == EventKind::kPost) {
    result.post_refused = connection.has_message;
    if (!connection.has_message) {
      connection.has_message = connection.starts_message = true;
      connection.bytes_left = event.data;
    }
  } else if (event.scheduled && txn.sack.fresh && connection.has_message) {
    connection.has_message = connection.bytes_left > bytes;
    connection.starts_message = false;
    bytes = std::min(bytes, connection.bytes_left);
    connection.bytes_left -= bytes;
    result.emits = !txn.timer.failed;
    result.message_sent = result.emits && !connection.has_message;
  } else {
    // A probe takes a turn that has nothing else to send.
    const bool may_emit = is_resend_turn(event) && !txn.timer.failed;
    result.probes = may_emit && !txn.sack.pending && connection.wants_probe;
    result.emits = may_emit && (txn.sack.pending || result.probes);
  }
  connection.wants_probe =
      txn.timer.probes || (connection.wants_probe && !result.probes && txn.sack.newly_acked == 0);
  return bytes;
}

// An ACK leaves the ring alone: the bit of an acknowledged packet goes at its turn, unsent.
void TxScheduler::follow_losses(const Txn& txn, Connection& connection) const {
  const bool declared = txn.timer.resend != ResendCause::kNone;
  // A turn that names a packet behind the window must not take that of one a whole ring later.
  const bool resends = is_resend_turn(txn.ev) &&
                       static_cast<std::uint16_t>(txn.sack.psn - txn.sack.base_psn) < window_pkts_;
  if (!declared && (connection.lost == 0 || (!resends && !txn.sack.fresh))) return;
  std::uint64_t& word = connection.lost_ring[(txn.sack.psn & (window_pkts_ - 1)) / 64];
  const std::uint64_t bit = std::uint64_t{1} << txn.sack.psn % 64;
  if (declared == ((word & bit) != 0)) return;
  word ^= bit;
  connection.lost = declared ? connection.lost + 1 : connection.lost - 1;
}

// The receiver discards all behind a gap, so a loss means going back to the oldest packet.
void TxScheduler::follow_losses_in_order(const Txn& txn, Connection& connection) {
  const SackResult& sack = txn.sack;
  const std::uint32_t from_newest = sack.base_psn + sack.used - sack.psn;  // 1 for the newest
  const bool timed_out = txn.timer.resend != ResendCause::kNone && from_newest > connection.lost;
  const bool nacked = txn.ev.kind == EventKind::kNack && txn.ev.action == NackAction::kResend &&
                      (!connection.going_back || txn.ev.no_room);
  if (timed_out || nacked) {
    connection.going_back = true;
    connection.lost = sack.used;
  } else if (connection.lost > sack.used) {
    connection.lost = sack.used;
  } else if (sack.fresh && connection.lost != 0) {
    ++connection.lost;
  } else if (is_resend_turn(txn.ev) && sack.live && from_newest == connection.lost) {
    --connection.lost;
  }
}

bool TxScheduler::offer(Txn& txn, const Connection& connection) const {
  const SackResult& sack = txn.sack;
  ScheduleResult& result = txn.schedule;
  const bool has_room =
      sack.used < window_pkts_ && (connection.mpr == 0 || sack.used < 128U * connection.mpr);
  // A probe asks after packets in flight, or whether a peer that had no room has some now.
  const bool probes =
      connection.wants_probe && (sack.outstanding > connection.lost || connection.refused);
  if (txn.timer.failed || probes ||
      (connection.lost == 0 && !(connection.has_message && has_room))) {
    result.offer_psn = sack.base_psn - 1;
    result.offer_retx = true;
    return probes && !txn.timer.failed;
  }
  result.offer_retx = connection.lost != 0;
  result.offer_som = !result.offer_retx && connection.starts_message;
  const std::uint32_t ahead = result.offer_retx ? oldest_lost_ahead(txn, connection) : sack.used;
  result.offer_psn = sack.base_psn + ahead;

  // A page that was withheld is asked for again after the next answer, or with none due, a pause.
  const bool awaits_answer = sack.page_withheld && sack.used != 0;
  if (!result.offer_retx && (connection.parked || awaits_answer)) return false;
  // Nothing else can move the base, so the oldest packet's resend does not wait for room.
  return ahead == 0 || sack.outstanding <= connection.lost || fits_in_flight(txn, connection);
}

bool TxScheduler::fits_in_flight(const Txn& txn, const Connection& connection) const {
  if (connection.refused || connection.timed_out) return false;
  if (config_.cc_nscc) {
    const std::uint32_t full_bytes = counted_bytes(config_, config_.mtu_bytes);
    return txn.nscc.unreceived_bytes + full_bytes <=
           txn.nscc.window_bytes + connection.lost * full_bytes;
  }
  if (!config_.cc_enable) return true;
  const std::uint64_t frame_bytes = config_.mtu_bytes + config_.mtu_overhead_bytes;
  return (txn.sack.outstanding - connection.lost) * frame_bytes * kMillibitsPerByte <
         std::uint64_t{txn.rate.rate_mbps} * txn.signal.target_ns;
}

std::uint32_t TxScheduler::oldest_lost_ahead(const Txn& txn, const Connection& connection) const {
  if (txn.sack.in_order) return txn.sack.used - connection.lost;
  for (std::uint32_t ahead = 0;;) {
    const std::uint32_t index = (txn.sack.base_psn + ahead) & (window_pkts_ - 1);
    if (const std::uint64_t bits = connection.lost_ring[index / 64] >> index % 64) {
      return ahead + static_cast<std::uint32_t>(std::countr_zero(bits));
    }
    ahead += 64 - index % 64;
  }
}

void TxScheduler::pace(Txn& txn, std::uint32_t bytes, Connection& connection) const {
  const Event& event = txn.ev;
  const std::uint64_t elapsed = std::uint64_t{event.now_ns - connection.since_ns} << kGapShift;
  if (txn.schedule.emits && (!txn.schedule.probes || connection.refused)) {
    // A packet that went late shortens the next pause, so that the mean is the rate's.
    const std::uint64_t lateness = elapsed - std::min(elapsed, connection.gap);
    const std::uint32_t line_bytes = bytes + config_.mtu_overhead_bytes;
    const bool is_slow = config_.cc_limit_step && txn.rate.rate_mbps < config_.line_rate_mbps / 64;
    const std::uint64_t interval =
        interval_of(is_slow ? dithered(line_bytes, txn.sack.psn) : line_bytes, txn.rate.rate_mbps);
    connection.gap = connection.refused ? std::uint64_t{txn.timer.pause_ns} << kGapShift
                                        : interval - std::min(interval, lateness);
    connection.since_ns = event.now_ns;
  } else if (txn.sack.page_withheld && txn.sack.used == 0) {
    connection.gap = std::uint64_t{txn.timer.pause_ns} << kGapShift;
    connection.since_ns = event.now_ns;
  } else if (elapsed >= connection.gap) {
    txn.schedule.due_ns = event.now_ns;
    return;
  }
  txn.schedule.due_ns =
      connection.since_ns + static_cast<std::uint32_t>((connection.gap + 255) >> kGapShift);
}

Event turn_event_of(std::uint16_t slot, const ScheduleResult& last, bool paged) {
  return {.kind = EventKind::kSend,
          .slot = slot,
          .psn = last.offer_psn,
          .retx = last.offer_retx && !paged,  // a resend has its own place in the other line
          .som = last.offer_som,
          .scheduled = true,
          .paged = paged,
          .data = last.offer_bytes};
}

}  // namespace uenic::nic
