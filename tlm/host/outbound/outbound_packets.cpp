// What the NIC tells Outbound of its packets, and asks of it.
#include <algorithm>

#include "tlm/host/outbound/outbound.hpp"

namespace uenic::host {
namespace {

/// Half of what a peer that has asked for a close may wait for it.
constexpr sim::Picos kCloseGrace = 500 * sim::kMicrosecond;
constexpr std::uint8_t kMostRestarts = 3;

}  // namespace

void Outbound::on_commit(const nic::Commit& commit) {
  const model::Txn& txn = commit.txn;
  if (txn.sack.verdict != model::Verdict::kAccepted || txn.lookup.slot >= holders_.size()) return;
  Connection* const connection = holders_[txn.lookup.slot];
  if (connection == nullptr) return;
  if (txn.ev.kind == model::EventKind::kClose) {
    holders_[txn.lookup.slot] = nullptr;
    return context_.calendar.at<&Outbound::release_slot>(commit.done, *this, connection);
  }
  if (!txn.sack.scheduled) return;  // a timer of the slot's last holder
  context_.observer.on_commit(connection->peer, commit);

  bool has_news = follow_peer(commit, *connection);
  if (txn.ev.kind == model::EventKind::kOpen) {
    connection->phase = Phase::kOpen;
    has_news = true;
  }
  if (model::orders(txn.ev, model::reg::kConnOrderCut)) follow_cut(txn, *connection);
  if (txn.schedule.message_sent) {
    connection->nic_has_message = false;
    connection->cut = Connection::Cut::kNone;
    has_news = true;
  }
  if (commit.response != nullptr && !txn.ev.probe) has_news |= take_response(commit, *connection);
  if (txn.sack.base_moved) has_news |= follow_base(commit, *connection);
  if (has_news) serve_at(commit.done, *connection);
}

bool Outbound::follow_peer(const nic::Commit& commit, Connection& connection) const {
  const model::Event& event = commit.txn.ev;
  const model::TimerResult& timer = commit.txn.timer;
  NicConnection& nic = connection.nic;
  if (!nic.peer_pdcid) {
    nic.has_lost_syn |=
        timer.resend == model::ResendCause::kTimeout || timer.resend == model::ResendCause::kSack;
    if (event.kind == model::EventKind::kAck || event.kind == model::EventKind::kRequest) {
      nic.peer_pdcid = event.peer_pdcid;
      if (nic.has_lost_syn) nic.close_from = commit.done + context_.config.syn_lifetime;
    }
    if (timer.error == model::ErrorCause::kNackRestart && nic.restarts != kMostRestarts) {
      nic.restart_psn = event.data;
    }
  }
  if (event.no_room) connection.progress_at = commit.done;  // a READ may wait for as long
  if (event.close_asked && connection.role == Role::kInitiator) {
    nic.is_dismissed = true;
    nic.close_by = std::min(nic.close_by, commit.done + kCloseGrace);
    return true;
  }
  // The peer has freed the connection at an earlier copy of the close.
  const bool is_gone = event.action == model::NackAction::kFail && nic.is_closing;
  connection.is_over |= is_gone;
  return is_gone;
}

void Outbound::on_close_request(std::uint16_t pdcid) {
  const auto holder = by_pdcid_.find(pdcid);
  if (holder == by_pdcid_.end() || holder->second->role != Role::kInitiator) return;
  holder->second->nic.close_by = 0;
  spares_.remove(holder->second->id);
  serve_at(0, *holder->second);
}

bool Outbound::take_response(const nic::Commit& commit, Connection& connection) {
  const wire::Packet& ack = commit.response->headers;
  const bool has_data = ack.pds.next_hdr == wire::kNextHdrResponseWithData;
  if (!has_data &&
      (ack.pds.next_hdr != wire::kNextHdrResponse || (ack.ses.opcode == wire::kSesDefaultResponse &&
                                                      ack.ses.return_code <= wire::kSesReturnOk))) {
    return false;
  }
  const std::uint64_t packet = connection.nic.number_of(commit.txn.sack.psn);
  const Message* const message = connection.message_of(packet);
  if (message == nullptr || packet < connection.nic.answered_packets) return false;
  const std::uint8_t code = result_of(ack.ses, message->bytes);
  if (message->kind == Message::Kind::kReadRequest) {
    if (code != wire::kSesReturnOk) {
      end_read(connection, message->ses.message_id, Status::kRejected, code, commit.done);
    } else if (has_data) {
      const wire::Label label{
          .flow = message->label.flow, .packet = message->label.packet, .is_data = true};
      take_read_data(connection, message->ses.message_id, *commit.response, label, commit.done);
    }
  }
  if (message->kind != Message::Kind::kWork || code == wire::kSesReturnOk) return false;
  connection.pending.note_error(message->work, Status::kRejected, code);
  if (code == wire::kSesBadGeneration) {
    connection.generations[resource_of(message->ses)] = ack.ses.ri_generation;
  }
  connection.drains |= connection.peer.in_order && asks_for_retry(code);
  if (message == &connection.in_transit.back()) ask_for_cut(connection);
  return true;
}

bool Outbound::follow_base(const nic::Commit& commit, Connection& connection) {
  const std::uint64_t answered = connection.nic.number_of(commit.txn.sack.base_psn);
  connection.nic.answered_packets = answered;
  connection.progress_at = commit.done;
  auto& resends = connection.resends;
  while (!resends.empty() && resends.begin()->first < answered) resends.erase(resends.begin());
  return !connection.in_transit.empty() && connection.in_transit.front().end_packet <= answered;
}

void Outbound::ask_for_cut(Connection& connection) {
  if (connection.nic_has_message && connection.unposted == 0 &&
      connection.cut == Connection::Cut::kNone && !connection.in_transit.back().is_cut) {
    connection.cut = Connection::Cut::kWanted;
  }
}

// The order is void if the message's last packet has left before it.
void Outbound::follow_cut(const model::Txn& note, Connection& connection) {
  if (connection.cut != Connection::Cut::kOrdered || connection.in_transit.empty()) return;
  Message& message = connection.in_transit.back();
  message.is_cut = true;
  message.end_packet = connection.nic.number_of(note.sack.base_psn + note.sack.used) + 1;
  connection.nic.posted_packets = message.end_packet;
  connection.pending.note_error(message.work, Status::kAborted, wire::kSesCancelled);
}

void Outbound::fetch(std::uint16_t slot, wire::Psn psn, wire::Descriptor& packet) {
  if (slot >= holders_.size() || holders_[slot] == nullptr) return;
  Connection& connection = *holders_[slot];
  const std::uint64_t number = connection.nic.number_of(psn);
  // A connection that has failed can leave a packet behind. Without an SES header it does nothing.
  const Message* const message = connection.message_of(number);
  if (message != nullptr) {
    packet.label = message->label;
    packet.label.packet += number - message->first_packet;
  }
  if (number < connection.nic.fetched_packets) packet.label.attempt = ++connection.resends[number];
  connection.nic.fetched_packets = std::max(connection.nic.fetched_packets, number + 1);
  if (message == nullptr) return;

  wire::Pds& pds = packet.headers.pds;
  wire::Ses& ses = packet.headers.ses;
  if (message->kind == Message::Kind::kClose || message->kind == Message::Kind::kCloseRequest) {
    pds.type = wire::PdsType::kControl;
    pds.next_hdr =
        message->kind == Message::Kind::kClose ? wire::kCtlClose : wire::kCtlCloseRequest;
    if (connection.role == Role::kFarewell) {
      connection.is_over = true;
      serve_at(0, connection);
    }
    return;
  }
  const std::uint32_t mtu_bytes = context_.config.mtu_bytes;
  const auto offset = static_cast<std::uint32_t>((number - message->first_packet) * mtu_bytes);
  const bool aborts = message->is_cut && number + 1 == message->end_packet;
  ses = message->ses;
  packet.payload_bytes = aborts ? 0 : std::min(message->bytes - offset, mtu_bytes);
  if (message->kind == Message::Kind::kReadData) {
    pds.next_hdr = wire::kNextHdrResponseWithData;
    return context_.load_read_data(packet, packet.label, message->key, message->address);
  }
  pds.next_hdr = wire::kNextHdrRequest;
  if (message->kind == Message::Kind::kWork) set_part(ses, offset, packet.payload_bytes);
  if (aborts) {
    ses.opcode = wire::kSesAbort;
    ses.eom = true;
  }
  if (context_.load(packet, packet.label, message->address + offset)) return;
  ses.initiator_error = true;
  std::ranges::fill(packet.payload, 0);
  connection.pending.note_error(message->work, Status::kAborted, wire::kSesInitiatorError);
}

}  // namespace uenic::host
