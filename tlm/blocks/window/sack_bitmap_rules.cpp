#include "tlm/blocks/window/sack_bitmap_rules.hpp"

#include <algorithm>

namespace uenic::model {
namespace {

constexpr std::int16_t as_signed(std::uint16_t offset) { return static_cast<std::int16_t>(offset); }
constexpr std::uint16_t narrow(std::uint32_t count) { return static_cast<std::uint16_t>(count); }

}  // namespace

std::uint32_t SackBitmapRules::Connection::pages() const {
  if (window.used() == 0) return 0;
  return ((window.base() - page_origin) % kPagePackets + window.used() - 1) / kPagePackets + 1;
}

// One before the first PSN counts too: it is the cumulative ACK while nothing has arrived.
bool SackBitmapRules::Connection::was_sent(std::int64_t ahead) const {
  return ahead >= -1 - std::int64_t{history} && ahead < std::int64_t{window.used()};
}

const SendWindow* SackBitmapRules::window(std::uint16_t slot) const {
  const Connection* connection = connections_.find(slot);
  return connection != nullptr ? &connection->window : nullptr;
}

void SackBitmapRules::process(Txn& txn) {
  const Event& event = txn.ev;
  SackResult& result = txn.sack;
  if (!txn.lookup.found) {
    const bool names_none = event.kind == EventKind::kFrame || event.kind == EventKind::kWrite;
    if (event.kind == EventKind::kWrite) peers_.stage(event);
    result.verdict = names_none ? Verdict::kNone : Verdict::kUnknownConnection;
    return;
  }
  Connection& connection = connections_[txn.lookup.slot];
  const SendWindow& window = connection.window;
  result.verdict = judge(event, connection);
  result.psn = event.first ? window.base() : wire::psn_add(event.psn, as_signed(event.ack_offset));
  if (result.verdict != Verdict::kAccepted) return;

  const wire::Psn origin = connection.page_origin;
  const std::uint32_t pages_before = connection.pages();
  const std::uint32_t opening_before = connection.is_opening ? pages_before : 0;
  const bool names_packet = !event.probe && event.kind != EventKind::kWalkEnd &&
                            event.kind != EventKind::kOpen && event.kind != EventKind::kClose;
  result.live = names_packet && window.holds(result.psn);
  result.pending = names_packet && window.waits(result.psn);
  result.was_empty = window.used() == 0;
  result.head_pos = position(window.base(), origin);
  result.pos = position(result.psn, origin);

  apply(event, connection, result);
  peers_.apply(event, connection.peer, result);
  result.refuses = event.no_room && connection.scheduled && !result.knows_peer;

  if (window.used() == 0) connection.page_origin = window.base();
  const std::uint32_t pages = connection.pages();
  result.take_page = pages > pages_before;
  result.freed_pages = narrow(result.take_page ? 0 : pages_before - pages);
  free_pages_ += pages_before - pages;
  opening_pages_ += (connection.is_opening ? pages : 0) - opening_before;
  result.pool_is_empty = free_pages_ == 0;
  describe(connection, origin, result);
}

Verdict SackBitmapRules::judge(const Event& event, const Connection& connection) const {
  const SendWindow& window = connection.window;
  switch (event.kind) {
    case EventKind::kOpen:
    case EventKind::kStep:
    case EventKind::kWalkEnd:
      return Verdict::kAccepted;
    case EventKind::kResend:
      return window.waits(event.psn) ? Verdict::kAccepted : Verdict::kNotOutstanding;
    default:
      break;
  }
  if (!connection.is_open || (event.scheduled && !connection.scheduled)) {
    return Verdict::kUnknownConnection;
  }
  if (const Verdict verdict = PeerCheck::judge(event, connection.peer);
      verdict != Verdict::kAccepted) {
    return verdict;
  }
  if (event.kind == EventKind::kAck) {
    const std::int64_t ahead = wire::psn_distance(event.psn, window.base());
    if (!connection.was_sent(ahead) || !connection.was_sent(ahead + as_signed(event.ack_offset))) {
      return Verdict::kNeverSent;
    }
  } else if (event.kind == EventKind::kNack) {
    // This may be the answer to a query, which is about a base that has arrived.
    const bool answers_query = connection.scheduled && window.used() != 0 &&
                               event.psn == window.base() &&
                               (event.wants_request || event.action == NackAction::kFail);
    if (!window.waits(event.psn) && !answers_query) return Verdict::kNotOutstanding;
  } else if (event.kind == EventKind::kSend && !window.holds(event.psn) && !event.scheduled) {
    return judge_new_packet(event.psn, connection);
  }
  // So is a turn of tx_scheduler whose packet no longer fits, so that it can plan anew.
  return Verdict::kAccepted;
}

Verdict SackBitmapRules::judge_new_packet(wire::Psn psn, const Connection& connection) const {
  if (psn != connection.window.next()) return Verdict::kOutOfSequence;
  if (connection.window.used() == hardware_.window) return Verdict::kWindowFull;
  const bool starts_page = (psn - connection.page_origin) % kPagePackets == 0;
  return starts_page && free_pages_ == 0 ? Verdict::kPoolEmpty : Verdict::kAccepted;
}

// Connections that a full peer refuses keep their pages. Had they all, those that hold the peer's
// slots could not finish. So a quarter of the pool is for connections that have had an ACK.
bool SackBitmapRules::withholds_page(const Connection& connection) const {
  const std::uint32_t share = hardware_.pool_packets / kPagePackets / 4 * 3;
  return connection.is_opening && connection.window.used() % kPagePackets == 0 &&
         opening_pages_ >= share;
}

void SackBitmapRules::apply(const Event& event, Connection& connection, SackResult& result) const {
  if (event.kind == EventKind::kAck) {
    connection.is_opening = false;
    apply_ack(event, connection, result);
  } else if (event.kind == EventKind::kSend && !result.live) {
    if (event.scheduled &&
        (event.retx || judge_new_packet(event.psn, connection) != Verdict::kAccepted)) {
      return;
    }
    result.page_withheld = event.scheduled && withholds_page(connection);
    if (result.page_withheld) return;
    connection.window.send(event.som);
    result.fresh = true;
    result.live = true;
  } else if (event.kind == EventKind::kOpen || event.kind == EventKind::kClose) {
    connection.is_open = event.kind == EventKind::kOpen;
    connection.scheduled = connection.is_open && reg::kConnOpenScheduled.of(event.data) != 0;
    connection.in_order = connection.scheduled && reg::kConnOpenInOrder.of(event.data) != 0;
    connection.is_opening = connection.scheduled;
    connection.distrusts = false;
    connection.window = SendWindow(event.psn, hardware_.window);
    connection.history = reg::kConnOpenHistory.of(event.data);
    connection.cack_psn = event.psn - 1 - connection.history;
  }
}

void SackBitmapRules::apply_ack(const Event& ack, Connection& connection, SackResult& result) {
  SendWindow& window = connection.window;
  const std::uint32_t outstanding = window.outstanding();
  if (!ack.probe) window.acknowledge(result.psn);
  window.acknowledge(wire::psn_add(ack.psn, as_signed(ack.sack_offset)), ack.sack_bitmap);
  if (wire::psn_later(ack.psn, connection.cack_psn)) connection.cack_psn = ack.psn;
  const std::uint32_t passed = window.holds(ack.psn) ? ack.psn + 1 - window.base() : 0;
  window.acknowledge_oldest(passed);
  const bool defers = ack.defers && connection.scheduled;
  if (result.live && !defers) window.answer(result.psn);
  connection.distrusts |= defers;
  const std::uint32_t retired = window.retire(connection.distrusts ? 0 : passed);
  if (window.used() == 0) connection.distrusts = false;
  connection.history = std::min(connection.history + retired, kMaxHistory);
  result.base_moved = retired != 0;
  result.newly_acked = narrow(outstanding - window.outstanding());
}

void SackBitmapRules::describe(const Connection& connection, wire::Psn origin,
                               SackResult& result) const {
  const SendWindow& window = connection.window;
  result.scheduled = connection.scheduled;
  result.in_order = connection.in_order;
  result.base_psn = window.base();
  result.base_unanswered =
      connection.scheduled && window.used() != 0 && !window.waits(window.base());
  result.cack_psn = connection.cack_psn;
  result.used = narrow(window.used());
  result.acked_span = narrow(window.acked_span());
  result.outstanding = narrow(window.outstanding());

  const bool in_window = result.live && window.holds(result.psn);
  result.is_hole = in_window && result.psn - window.base() + 1 < window.acked_span();

  // If nothing waits from the target's message on, the connection's oldest packet stands in.
  auto oldest = in_window ? window.first_waiting(window.message_start(result.psn)) : std::nullopt;
  if (!oldest) oldest = window.first_waiting(window.base());
  if (oldest) {
    result.has_oldest = true;
    result.oldest_pos = position(*oldest, origin);
    result.oldest_is_base = *oldest == window.base();
    result.oldest_is_target = in_window && *oldest == result.psn;
  }
  if (const auto next = window.first_waiting(in_window ? result.psn + 1 : window.base())) {
    result.has_next = true;
    result.next_ahead = narrow(*next - window.base());
  }
}

std::uint16_t SackBitmapRules::position(wire::Psn psn, wire::Psn origin) const {
  return narrow((psn - origin) & (2 * hardware_.window - 1));
}

}  // namespace uenic::model
