#include <algorithm>
#include <cstdlib>
#include <utility>

#include "tlm/host/outbound/outbound.hpp"
#include "tlm/sim/hash.hpp"

// How Outbound's connections get the NIC's slots, keep them while idle, and give them back.
namespace uenic::host {
namespace {

constexpr std::uint16_t kLastPdcid = model::kFirstTargetId - 1;
/// A first PSN keeps this far from the last one that its id had.
constexpr std::int64_t kStartDistance = 1 << 16;
constexpr std::uint16_t kFirstDynamicPort = 0xC000;
/// Longer than a peer keeps a silent connection, for which it would refuse a new SYN.
constexpr sim::Picos kFailedIdRest = 1'000'000 * sim::kMicrosecond;

}  // namespace

Connection& Outbound::add_connection(const Peer& peer, Role role) {
  if (free_ids_.empty()) {
    free_ids_.push_back(static_cast<ConnectionId>(connections_.size()));
    connections_.emplace_back();
  }
  const ConnectionId id = free_ids_.back();
  free_ids_.pop_back();
  return connections_[id] = {.id = id, .peer = peer, .phase = Phase::kClosed, .role = role};
}

ConnectionId Outbound::connect(Peer peer) {
  peer.is_native = context_.config.is_native;
  Connection& connection = add_connection(peer, Role::kInitiator);
  if (!takes_spare(connection)) wait_for_slot(connection);
  return connection.id;
}

ConnectionId Outbound::add_responder(const Peer& peer, const model::Offer& own,
                                     std::uint16_t peer_pdcid) {
  Connection& connection = add_connection(peer, Role::kResponder);
  connection.nic = {.pdcid = own.pdcid, .start_psn = own.start_psn, .peer_pdcid = peer_pdcid};
  return connection.id;
}

// A responder goes first, as the peer holds a slot until it has its data.
void Outbound::wait_for_slot(Connection& connection) {
  connection.phase = Phase::kWaiting;
  const std::size_t place =
      connection.role == Role::kResponder ? waiting_responders_++ : waiting_.size();
  waiting_.push_back(&connection);
  std::rotate(waiting_.begin() + static_cast<std::ptrdiff_t>(place), waiting_.end() - 1,
              waiting_.end());
  context_.calendar.at<&Outbound::open_waiting>(0, *this);
}

// A report about the slot's last holder can cross the opening of its next.
void Outbound::fail(std::uint16_t slot, Status status) {
  Connection* const connection = slot < holders_.size() ? holders_[slot] : nullptr;
  const bool never_opened = status == Status::kNoConnection;
  if (connection == nullptr || connection->phase != (never_opened ? Phase::kOpening : Phase::kOpen))
    return;
  if (connection->nic.restart_psn && connection->status == Status::kOk) {
    return context_.calendar.at<&Outbound::restart>(0, *this, connection);
  }
  if (connection->nic.is_closing && connection->role == Role::kInitiator) {
    // Work that was posted meanwhile does not fail with the close, but the peer may still know the
    // id.
    barred_until_[connection->nic.pdcid] = context_.calendar.now() + kFailedIdRest;
    connection->is_over = true;
  } else {
    connection->status = status;
  }
  if (!never_opened) return serve_at(0, *connection);
  holders_[slot] = nullptr;
  context_.calendar.at<&Outbound::release_slot>(0, *this, connection);
}

// The peer has chosen the first PSN, so all packets go again under new numbers.
void Outbound::restart(Connection* connection) {
  NicConnection& nic = connection->nic;
  if (connection->phase != Phase::kOpen || !nic.restart_psn) return;
  nic.start_psn = *std::exchange(nic.restart_psn, {});
  ++nic.restarts;
  connection->unposted = connection->in_transit.size();
  connection->nic_has_message = false;
  connection->cut = Connection::Cut::kNone;
  open_slot(*connection);
}

bool Outbound::takes_spare(Connection& connection) {
  const std::optional<ConnectionId> id = spares_.newest_for(connection.peer);
  if (!id) return false;
  spares_.remove(*id);
  Connection& spare = connections_[*id];
  connection.nic = std::move(spare.nic);
  connection.phase = Phase::kOpen;
  connection.first_own_packet += connection.nic.posted_packets;
  holders_[connection.nic.slot] = by_pdcid_[connection.nic.pdcid] = &connection;
  recycle(spare);
  serve_at(0, connection);
  return true;
}

void Outbound::open_waiting() {
  for (; !waiting_.empty(); waiting_.pop_front()) {
    Connection& connection = *waiting_.front();
    if (connection.role == Role::kInitiator && takes_spare(connection)) continue;
    if (connection.role == Role::kResponder && connection.released) {
      --waiting_responders_;
      recycle(connection);
      continue;
    }
    if (by_pdcid_.contains(connection.nic.pdcid)) return;  // its last holder is closing
    // A peer's READ holds one of its slots until it is answered, so the answer must never wait for
    // work of this host's own.
    const bool keeps_one = context_.config.answers_reads && open_responders_ == 0 &&
                           connection.role != Role::kResponder;
    const std::size_t kept_free = keeps_one ? 1 : 0;
    const std::size_t free = context_.config.connections - used_slots();
    if (free <= kept_free) return reclaim(waiting_.size() + kept_free - free);
    if (waiting_responders_ != 0) --waiting_responders_;
    open(connection);
  }
}

// Short enough that all who wait have a turn before their peers lose patience.
bool Outbound::has_had_turn(const Connection& responder) const {
  return waiting_responders_ != 0 && responder.nic.posted_packets != 0 &&
         context_.calendar.now() - responder.nic.opened_at >
             context_.config.read_timeout / (4 * (waiting_responders_ + 1));
}

void Outbound::open(Connection& connection) {
  if (free_slots_.empty()) {
    free_slots_.push_back(static_cast<std::uint16_t>(holders_.size()));
    holders_.push_back(nullptr);
  }
  NicConnection& nic = connection.nic;
  nic.slot = free_slots_.back();
  free_slots_.pop_back();
  nic.opened_at = context_.calendar.now();
  if (connection.role == Role::kResponder) ++open_responders_;
  if (connection.role == Role::kInitiator) choose_id(connection);
  holders_[nic.slot] = by_pdcid_[nic.pdcid] = &connection;
  open_slot(connection);
}

std::uint64_t Outbound::draw_for(const Connection& connection) const {
  const std::uint32_t flow = connection.peer.flow;
  return sim::hash_of(context_.config.seed, flow,
                      flow == wire::Label::kNoFlow ? connection.nic.pdcid : 0);
}

// An id comes round again as late as it can, so that no stray frame of its last use is left.
void Outbound::choose_id(Connection& connection) {
  std::erase_if(barred_until_, [this](const auto& entry) {
    return entry.second <= context_.calendar.now() || barred_until_.size() > kLastPdcid / 4;
  });
  do {
    last_pdcid_ = last_pdcid_ % kLastPdcid + 1;
  } while (by_pdcid_.contains(last_pdcid_) || barred_until_.contains(last_pdcid_));
  NicConnection& nic = connection.nic;
  nic.pdcid = last_pdcid_;
  nic.start_psn = static_cast<wire::Psn>(draw_for(connection));
  const auto last = last_psns_.find(nic.pdcid);
  if (last != last_psns_.end() &&
      std::abs(std::int64_t{wire::psn_distance(nic.start_psn, last->second)}) <= kStartDistance) {
    nic.start_psn += 1U << 31;
  }
}

void Outbound::open_slot(Connection& connection) {
  const NicConnection& nic = connection.nic;
  connection.phase = Phase::kOpening;
  const auto entropy = static_cast<std::uint16_t>(kFirstDynamicPort | draw_for(connection) >> 50);
  context_.control.open(nic.slot, nic.pdcid, nic.start_psn, entropy, connection.peer);
}

bool Outbound::stays_open(Connection& connection) {
  const bool may_serve_again = connection.role == Role::kResponder || connection.peer.is_shared;
  if (!may_serve_again || idle_timeout_ == 0) return false;
  spares_.add({connection.id, connection.peer, context_.calendar.now()});
  spare_due_.set(context_.calendar.now() + idle_timeout_);
  if (!waiting_.empty()) context_.calendar.at<&Outbound::open_waiting>(0, *this);
  return true;
}

void Outbound::reclaim(std::size_t slots) {
  while (closing_ < slots) {
    const auto spare = spares_.oldest();
    if (!spare) return;
    dismiss(spare->id);
  }
}

void Outbound::dismiss_old_spares() {
  while (const auto spare = spares_.oldest()) {
    const sim::Picos due = spare->since + idle_timeout_;
    if (due > context_.calendar.now()) return spare_due_.set(due);
    dismiss(spare->id);
  }
}

void Outbound::dismiss(ConnectionId spare) {
  spares_.remove(spare);
  connections_[spare].nic.is_dismissed = true;
  serve(&connections_[spare]);
}

void Outbound::close_idle_connections() {
  idle_timeout_ = 0;
  dismiss_old_spares();
}

// Only the initiator closes on the wire, and only if the peer has heard of the connection.
std::optional<Message> Outbound::close_message(Connection& connection) {
  NicConnection& nic = connection.nic;
  if (!std::exchange(nic.is_closing, true)) ++closing_;
  spares_.remove(connection.id);
  if (!connection.in_transit.empty()) return std::nullopt;
  if (connection.role == Role::kFarewell) {
    return Message{.kind = model::is_target_id(nic.pdcid) ? Message::Kind::kCloseRequest
                                                          : Message::Kind::kClose};
  }
  if (connection.role == Role::kResponder || nic.posted_packets == 0) {
    connection.is_over = true;
  } else if (nic.close_from > context_.calendar.now()) {
    // A peer that waits for late SYNs itself counts from the first packet without one.
    if (std::exchange(nic.cleared_packets, nic.answered_packets) != nic.answered_packets) {
      order(connection, model::reg::kConnOrderClear);
    }
    serve_at(nic.close_from, connection);
  } else {
    return Message{.kind = Message::Kind::kClose};
  }
  return std::nullopt;
}

void Outbound::close(Connection& connection) {
  spares_.remove(connection.id);
  connection.phase = Phase::kClosing;
  context_.control.close(connection.nic.pdcid);
}

void Outbound::release_slot(Connection* connection) {
  const NicConnection nic = std::move(connection->nic);
  by_pdcid_.erase(nic.pdcid);
  free_slots_.push_back(nic.slot);
  if (nic.is_closing) --closing_;
  if (connection->role == Role::kResponder) --open_responders_;
  if (connection->role == Role::kInitiator) last_psns_[nic.pdcid] = nic.sequel().start_psn;
  if (connection->status != Status::kOk && connection->role != Role::kFarewell) {
    barred_until_[nic.pdcid] = context_.calendar.now() + kFailedIdRest;
    if (nic.peer_pdcid) bid_farewell(connection->peer, nic);
  }
  connection->nic = connection->role == Role::kResponder ? nic.sequel() : NicConnection();
  connection->first_own_packet -=
      nic.posted_packets - (nic.is_closing && nic.posted_packets != 0 ? 1 : 0);
  connection->phase = Phase::kClosed;
  connection->is_over = connection->nic_has_message = false;
  connection->in_transit.clear();
  connection->resends.clear();
  serve(connection);
  open_waiting();
}

void Outbound::bid_farewell(Peer peer, const NicConnection& failed) {
  peer.flow = wire::Label::kNoFlow;
  Connection& farewell = add_connection(peer, Role::kFarewell);
  farewell.nic = failed.sequel();
  farewell.released = true;
  wait_for_slot(farewell);
}

void Outbound::recycle(Connection& connection) {
  connection.phase = Phase::kFree;
  free_ids_.push_back(connection.id);
}

}  // namespace uenic::host
