#include <algorithm>

#include "tlm/host/outbound.hpp"
#include "tlm/sim/hash.hpp"

// How Outbound's connections get the NIC's slots, keep them while idle, and give them back.
namespace uenic::host {
namespace {

constexpr std::uint16_t kLastPdcid = 0x7FFF;  // ack_generator has the rest
constexpr std::uint16_t kFirstDynamicPort = 0xC000;
/// Longer than a peer keeps a silent connection, for which it would refuse a new SYN.
constexpr sim::Picos kFailedIdRest = 1'000'000 * sim::kMicrosecond;

}  // namespace

ConnectionId Outbound::connect(const Peer& peer, bool answers_reads) {
  if (free_ids_.empty()) {
    free_ids_.push_back(static_cast<ConnectionId>(connections_.size()));
    connections_.emplace_back();
  }
  const ConnectionId id = free_ids_.back();
  free_ids_.pop_back();
  Connection& connection = connections_[id];
  connection = {.id = id, .peer = peer, .phase = Phase::kWaiting, .answers_reads = answers_reads};
  if (takes_spare(connection)) return id;

  const std::size_t place = answers_reads ? waiting_responders_++ : waiting_.size();
  waiting_.push_back(&connection);
  std::rotate(waiting_.begin() + static_cast<std::ptrdiff_t>(place), waiting_.end() - 1,
              waiting_.end());
  context_.calendar.at<&Outbound::open_waiting>(0, *this);
  return id;
}

bool Outbound::takes_spare(Connection& connection) {
  const std::optional<ConnectionId> id = spares_.newest_for(connection.peer);
  if (!id) return false;
  spares_.remove(*id);
  Connection& spare = connections_[*id];
  connection.nic = spare.nic;
  connection.phase = Phase::kOpen;
  connection.first_own_packet = connection.nic.posted_packets;
  holders_[connection.nic.slot] = by_pdcid_[connection.nic.pdcid] = &connection;
  recycle(spare);
  serve_at(0, connection);
  return true;
}

void Outbound::open_waiting() {
  for (; !waiting_.empty(); waiting_.pop_front()) {
    Connection& connection = *waiting_.front();
    if (takes_spare(connection)) continue;
    // If READs held every slot of two hosts, neither could answer the other.
    const bool reads = connection.is_reading();
    if (reads && has_half_reading()) return;
    const std::size_t kept_free = reads ? 1 : 0;
    const std::size_t free = context_.config.connections - used_slots();
    if (free <= kept_free) return reclaim(waiting_.size() + kept_free - free);
    if (waiting_responders_ != 0) --waiting_responders_;
    open(connection);
  }
}

// A READ holds a slot of its peer until its data has come, which needs one of this host's.
bool Outbound::has_half_reading() const {
  const std::size_t half = context_.config.connections / 2;
  return used_slots() >= half &&
         static_cast<std::size_t>(std::ranges::count_if(
             by_pdcid_, [](const auto& entry) { return entry.second->is_reading(); })) >= half;
}

void Outbound::open(Connection& connection) {
  std::erase_if(barred_until_, [this](const auto& entry) {
    return entry.second <= context_.calendar.now() || barred_until_.size() > kLastPdcid / 4;
  });
  if (free_slots_.empty()) {
    free_slots_.push_back(static_cast<std::uint16_t>(holders_.size()));
    holders_.push_back(nullptr);
  }
  // An id comes round again as late as it can, so that no stray frame of its last use is left.
  do {
    last_pdcid_ = last_pdcid_ % kLastPdcid + 1;
  } while (by_pdcid_.contains(last_pdcid_) || barred_until_.contains(last_pdcid_));

  const std::uint32_t flow = connection.peer.flow;
  const std::uint64_t draw =
      sim::hash_of(context_.config.seed, flow, flow == wire::Label::kNoFlow ? last_pdcid_ : 0);
  connection.nic.slot = free_slots_.back();
  connection.nic.pdcid = last_pdcid_;
  connection.nic.start_psn = static_cast<wire::Psn>(draw);
  connection.phase = Phase::kOpening;
  holders_[connection.nic.slot] = by_pdcid_[connection.nic.pdcid] = &connection;
  free_slots_.pop_back();
  const auto entropy = static_cast<std::uint16_t>(kFirstDynamicPort | draw >> 50);
  context_.control.open(connection.nic.slot, connection.nic.pdcid, connection.nic.start_psn,
                        entropy, connection.peer);
}

bool Outbound::stays_open(Connection& connection) {
  const bool may_serve_again =
      connection.answers_reads ? !connection.released : connection.peer.is_shared;
  if (!may_serve_again || connection.nic.is_dismissed || idle_timeout_ == 0) return false;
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
  connections_[spare].nic.is_dismissed = true;
  serve(&connections_[spare]);
}

void Outbound::close_idle_connections() {
  idle_timeout_ = 0;
  dismiss_old_spares();
}

void Outbound::close(Connection& connection) {
  spares_.remove(connection.id);
  connection.phase = Phase::kClosing;
  context_.control.close(connection.nic.pdcid);
}

void Outbound::release_slot(Connection* connection) {
  by_pdcid_.erase(connection->nic.pdcid);
  if (connection->status != Status::kOk) {
    barred_until_[connection->nic.pdcid] = context_.calendar.now() + kFailedIdRest;
  }
  free_slots_.push_back(connection->nic.slot);
  if (connection->close_posted) --closing_;
  connection->phase = Phase::kClosed;
  serve(connection);
  open_waiting();
}

void Outbound::recycle(Connection& connection) {
  connection.phase = Phase::kFree;
  free_ids_.push_back(connection.id);
}

}  // namespace uenic::host
