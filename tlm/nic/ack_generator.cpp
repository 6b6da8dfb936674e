#include "tlm/nic/ack_generator.hpp"

#include "tlm/wire/pds.hpp"

#include <algorithm>
#include <utility>

#include "tlm/wire/nack_code.hpp"

namespace uenic::nic {
namespace {

constexpr std::uint16_t kFirstOwnPdcid = 0x8000;

/// Beyond what ack_psn_offset can name, an old packet is outside the window.
bool has_arrived(const ReceiveWindow& window, wire::Psn psn) {
  return window.expected() - psn - 1 < 0x8000 || window.holds(psn);
}

std::uint8_t saturated(std::uint32_t count) {
  return static_cast<std::uint8_t>(std::min(count, 255U));
}

}  // namespace

void AckGenerator::process(Reception& reception) {
  Receipt& receipt = reception.receipt;
  if (reception.request == nullptr) return flush(receipt);

  const RequestFields& request = *reception.request;
  std::uint8_t code = connect(request, receipt);
  std::uint16_t own_pdcid = 0;
  if (receipt.found) {
    Connection& connection = connections_[receipt.slot];
    if (code == 0) code = serve(reception, connection, receipt);
    own_pdcid = connection.own_pdcid;
    keep_slot(request, connection, receipt);
    describe(connection, receipt);
  }
  if (code == wire::kNackNoConnections) ask_for_room(request, receipt);
  if (code != 0) {
    receipt.outcome = Outcome::kRefused;
    receipt.replies = true;
    receipt.reply = {code, request.marked, request.retx, request.psn, own_pdcid, request.spdcid};
  }
  if (receipt.replies) receipt.route = request.route;
}

// Only a request with SYN can open a connection again, so a closed one is remembered for as long as
// one of those may be on its way.
void AckGenerator::keep_slot(const RequestFields& request, Connection& connection,
                             const Receipt& receipt) {
  if (!connection.is_past_syn) connection.syn_ended_ns = receipt.now_ns;
  connection.is_past_syn |= !request.syn && !config_.ack_mid_stream;
  peers_.store(receipt.slot, request, connection.closed ? connection.syn_ended_ns : receipt.now_ns,
               connection.closed);
}

// Senders keep idle connections open. The ways take turns, as any one holder may be busy for long.
void AckGenerator::ask_for_room(const RequestFields& request, Receipt& receipt) {
  if (flushes_.size() == kMaxFlushes) return;
  receipt.asks = true;
  receipt.asked_slot = peers_.slot_in(next_asked_way_++ % PeerLookup::kWays, request);
  flushes_.push_back({receipt.asked_slot, receipt.now_ns + config_.ack_flush_ns, true});
}

void AckGenerator::flush(Receipt& receipt) {
  const auto [slot, due_ns, asks_close] = flushes_.front();
  flushes_.pop_front();
  Connection& connection = connections_[slot];
  receipt.is_flush = receipt.found = true;
  receipt.slot = slot;
  if (asks_close && !connection.closed) {  // about no packet in particular, so it has no sample
    receipt.replies = true;
    receipt.reply = ack_of({.psn = connection.window.expected() - 1}, connection);
    receipt.reply.asks_close = true;
    receipt.reply.service_time = wire::kServiceTimeTooLong;
  } else if (!asks_close && connection.unanswered != 0 && connection.flush_ns == due_ns) {
    acknowledge(connection.last, connection, receipt);
    const std::uint32_t held_ns = receipt.now_ns - connection.last_arrival_ns;
    receipt.reply.service_time = static_cast<std::uint16_t>((held_ns + 64) / 128);
  }
  if (receipt.replies) receipt.route = connection.route;
  describe(connection, receipt);
}

std::uint8_t AckGenerator::connect(const RequestFields& request, Receipt& receipt) {
  // Without SYN, the sender's oldest unacknowledged packet stands in for its first.
  const wire::Psn start_psn =
      request.syn ? request.psn - request.dpdcid
                  : wire::psn_add(request.psn, static_cast<std::int16_t>(request.clear_offset) + 1);
  std::optional<std::uint16_t> slot = peers_.find(request);
  const bool other_start = slot && request.syn && connections_[*slot].start_psn != start_psn;
  receipt.found = slot && !(other_start && connections_[*slot].closed);
  if (receipt.found) receipt.slot = slot.value_or(0);

  if (request.kind == RequestKind::kTrimmed) return wire::kNackTrimmed;
  if (request.kind == RequestKind::kTrimmedLastHop) return wire::kNackTrimmedLastHop;
  if (receipt.found) return other_start ? wire::kNackBadSyn : 0;

  const bool is_data = request.kind == RequestKind::kData;
  const bool may_open =
      request.syn ? request.kind != RequestKind::kQuery : is_data && config_.ack_mid_stream;
  if (!may_open) return wire::kNackUnknownConnection;
  if (!slot) slot = peers_.find_room(request, receipt.now_ns, config_.ack_linger_ns);
  if (!slot) return wire::kNackNoConnections;

  receipt.found = receipt.opened = true;
  receipt.slot = *slot;
  connections_[*slot] = {.in_order = request.in_order,
                         .own_pdcid = request.syn
                                          ? static_cast<std::uint16_t>(kFirstOwnPdcid | *slot)
                                          : request.dpdcid,
                         .peer_pdcid = request.spdcid,
                         .start_psn = start_psn,
                         .window = {start_psn, window_pkts_},
                         .route = request.route};
  return 0;
}

std::uint8_t AckGenerator::serve(const Reception& reception, Connection& connection,
                                 Receipt& receipt) {
  const RequestFields& request = *reception.request;
  if (request.kind == RequestKind::kProbe) {
    answer_probe(request, connection, receipt);
    return 0;
  }
  const bool is_data = request.kind == RequestKind::kData;
  if (is_data && request.in_order != connection.in_order) return wire::kNackWrongMode;

  const bool arrived = has_arrived(connection.window, request.psn);
  if (request.kind == RequestKind::kQuery) {
    if (!arrived) return wire::kNackNeverReceived;
  } else if (arrived) {
    receipt.outcome = Outcome::kDuplicate;
  } else {
    const std::uint8_t code = admit(reception, connection, receipt);
    if (receipt.outcome != Outcome::kFresh) return code;
  }
  if (!is_data || !coalesce(request, connection, receipt)) {
    acknowledge(trigger_of(request), connection, receipt);
  }
  return 0;
}

std::uint8_t AckGenerator::admit(const Reception& reception, Connection& connection,
                                 Receipt& receipt) const {
  const RequestFields& request = *reception.request;
  const bool closes = request.kind == RequestKind::kClose;
  if (!connection.window.has_room_for(request.psn)) return wire::kNackOutsideWindow;
  if (connection.closed) return wire::kNackUnknownConnection;
  if ((closes || request.in_order) && request.psn != connection.window.expected()) {
    return wire::kNackOutOfOrder;
  }

  const Placement placement = closes ? Placement::kTaken : reception.placer->place();
  if (placement == Placement::kNotNow) {
    receipt.outcome = Outcome::kDropped;
    return 0;
  }
  if (placement != Placement::kTaken) return wire::kNackUnexpected;

  receipt.outcome = Outcome::kFresh;
  connection.window.receive(request.psn);
  connection.route = request.route;
  connection.closed = closes;
  if (!closes) {
    connection.total_bytes += static_cast<std::uint32_t>(
        request.bytes + static_cast<std::int8_t>(config_.counted_beyond_udp));
  }
  return 0;
}

bool AckGenerator::coalesce(const RequestFields& request, Connection& connection,
                            Receipt& receipt) {
  const bool is_first = connection.unanswered++ == 0;
  if (request.marked) ++connection.marks;
  if (is_first) connection.flush_ns = receipt.now_ns + config_.ack_flush_ns;
  connection.last = trigger_of(request);
  connection.last_arrival_ns = receipt.now_ns;

  // The sender that asked has stopped, and the packets that its last one overtook do not ask.
  const bool is_asked =
      request.ack_request || (connection.owes_ack && connection.window.held() == 0);
  connection.owes_ack =
      (request.ack_request || connection.owes_ack) && connection.window.held() != 0;
  if (receipt.outcome == Outcome::kDuplicate || is_asked ||
      (request.syn && (receipt.opened || !config_.ack_syn_waits)) ||
      (request.marked && config_.ack_on_mark) || connection.unanswered >= config_.ack_every_pkts ||
      (is_first && flushes_.size() == kMaxFlushes)) {
    return false;
  }
  receipt.arms = is_first;
  if (is_first) flushes_.push_back({receipt.slot, connection.flush_ns});
  return true;
}

// A probe's ACK names no packet, so it leaves the counts to the next that does.
void AckGenerator::answer_probe(const RequestFields& probe, const Connection& connection,
                                Receipt& receipt) const {
  const wire::Psn expected = connection.window.expected();
  Trigger trigger = trigger_of(probe);
  trigger.psn = expected;
  if (connection.window.has_room_for(probe.stamp_ns)) {
    trigger.psn += std::min(probe.stamp_ns - expected + 56, window_pkts_ - 1);
  }
  receipt.replies = true;
  receipt.reply = ack_of(trigger, connection);
  receipt.reply.probe = true;
  receipt.reply.ack_offset = probe.clear_offset;
}

void AckGenerator::acknowledge(const Trigger& trigger, Connection& connection, Receipt& receipt) {
  receipt.replies = true;
  receipt.reply = ack_of(trigger, connection);
  receipt.reply.ce_count = saturated(std::exchange(connection.marks, 0));
  receipt.reply.pkt_count = saturated(std::exchange(connection.unanswered, 0));
}

Reply AckGenerator::ack_of(const Trigger& trigger, const Connection& connection) {
  const ReceiveWindow& window = connection.window;
  const wire::Psn cack_psn = window.expected() - 1;
  const wire::Psn lowest = window.expected() & ~7U;
  const wire::Psn showing_trigger = (trigger.psn & ~7U) - 56;
  const wire::Psn sack_base = wire::psn_later(showing_trigger, lowest) ? showing_trigger : lowest;
  return {.marked = trigger.marked,
          .retx = trigger.retx,
          .psn = cack_psn,
          .spdcid = connection.own_pdcid,
          .dpdcid = connection.peer_pdcid,
          .ack_offset = static_cast<std::uint16_t>(trigger.psn - cack_psn),
          .sack_offset = static_cast<std::uint16_t>(sack_base - cack_psn),
          .sack_bitmap = window.bitmap_from(sack_base),
          .rcvd_bytes = (connection.total_bytes + 255) / 256,
          .ooo_count = static_cast<std::uint16_t>(window.held()),
          .echo_valid = trigger.stamp_ns.has_value(),
          .rtt_echo = trigger.stamp_ns.value_or(0)};
}

AckGenerator::Trigger AckGenerator::trigger_of(const RequestFields& request) {
  return {request.psn, request.marked, request.retx,
          request.has_stamp ? std::optional(request.stamp_ns) : std::nullopt};
}

void AckGenerator::describe(const Connection& connection, Receipt& receipt) {
  receipt.closed = connection.closed;
  receipt.cack_psn = connection.window.expected() - 1;
  receipt.unanswered = static_cast<std::uint16_t>(connection.unanswered);
}

}  // namespace uenic::nic
