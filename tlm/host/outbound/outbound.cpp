// How Outbound turns work into messages, and answered messages into completions.
#include "tlm/host/outbound/outbound.hpp"

#include <utility>

namespace uenic::host {
namespace {

constexpr sim::Picos kIdleClearWait = 1000 * sim::kMicrosecond;

}  // namespace

void Outbound::post(ConnectionId id, const WorkRequest& work) {
  Connection& connection = connections_.at(id);
  connection.work.push_back({work});
  if (work.operation == Operation::kNoOp) connection.work.back().work.bytes = 0;
  if (connection.work.size() == 1) serve_at(0, connection);
}

void Outbound::cancel(ConnectionId id, std::uint64_t work_id) {
  Connection& connection = connections_.at(id);
  for (Connection::Queued& queued : connection.work)
    queued.is_cancelled |= queued.work.id == work_id;
  connection.pending.cancel(work_id);
  if (connection.nic_has_message && !connection.in_transit.empty()) {
    const Message& message = connection.in_transit.back();
    if (message.kind == Message::Kind::kWork &&
        connection.pending.work(message.work).id == work_id) {
      ask_for_cut(connection);
    }
  }
  serve_at(0, connection);
}

bool Outbound::post_read_data(ConnectionId id, const Message& message, sim::Picos time) {
  Connection& connection = connections_.at(id);
  if (connection.status != Status::kOk) return false;
  connection.read_data.push_back(message);
  connection.peer.flow = message.label.flow;
  spares_.remove(id);
  if (connection.read_data.size() == 1) serve_at(time, connection);
  return true;
}

void Outbound::drop_responder(ConnectionId id) {
  Connection& connection = connections_.at(id);
  connection.read_data.clear();
  disconnect(id);
}

void Outbound::disconnect(ConnectionId id) {
  connections_.at(id).released = true;
  serve_at(0, connections_[id]);
}

bool Outbound::waits_for_slot(ConnectionId id) const {
  return connections_.at(id).phase == Phase::kWaiting;
}

void Outbound::serve_at(sim::Picos time, Connection& connection) {
  context_.calendar.at<&Outbound::serve>(time, *this, &connection);
}

void Outbound::serve(Connection* connection) {
  if (connection->phase == Phase::kFree) return;
  retire(*connection);
  if (connection->status != Status::kOk) flush(*connection);
  if (connection->phase == Phase::kOpen) {
    connection->is_over |= connection->role == Role::kResponder && connection->released;
    if (!connection->is_over && connection->status == Status::kOk) feed(*connection);
    if (connection->is_over || connection->status != Status::kOk) close(*connection);
  } else if (connection->phase == Phase::kClosed && !connection->is_idle()) {
    if (connection->status == Status::kOk) wait_for_slot(*connection);
  } else if (connection->phase == Phase::kClosed && connection->released) {
    recycle(*connection);
  }
}

void Outbound::retire(Connection& connection) {
  const sim::Picos now = context_.calendar.now();
  sim::Fifo<Message>& messages = connection.in_transit;
  for (; !messages.empty() && messages.front().end_packet <= connection.nic.answered_packets;
       messages.pop_front()) {
    const Message& message = messages.front();
    if (message.kind == Message::Kind::kWork) {
      connection.pending.end_try(message.work, now, context_.config.read_timeout);
    }
    connection.is_over |= message.kind == Message::Kind::kClose;
  }
  connection.drains &= !messages.empty();
  while (const std::optional<Completion> completion = connection.pending.take_completion(now)) {
    context_.completions.push(*completion);
  }
}

// The application may post more from its interrupt, so the queue is taken away first.
void Outbound::flush(Connection& connection) {
  const sim::Picos now = context_.calendar.now();
  connection.read_data.clear();
  connection.in_transit.clear();
  connection.pending.fail(connection.status);
  while (!connection.reads.empty()) {
    end_read(connection, connection.reads.begin()->first, connection.status,
             wire::kSesUndeliverable, now);
  }
  const sim::Fifo<Connection::Queued> unsent = std::exchange(connection.work, {});
  retire(connection);
  for (const auto& [work, is_cancelled] : unsent) {
    context_.completions.push(
        {work.id, work.operation, connection.status, work.bytes, now, wire::kSesUndeliverable});
  }
}

void Outbound::feed(Connection& connection) {
  NicConnection& nic = connection.nic;
  if (nic.restart_psn) return;  // the firmware is about to report it
  if (connection.cut == Connection::Cut::kWanted) {
    connection.cut = Connection::Cut::kOrdered;
    order(connection, model::reg::kConnOrderCut);
  }
  if (connection.nic_has_message) return;
  if (connection.unposted != 0) {
    return ring(connection,
                connection.in_transit.end()[-static_cast<std::ptrdiff_t>(connection.unposted--)]);
  }
  std::optional<Message> message = next_message(connection);
  if (!message) return;
  if (nic.posted_packets == 0 && nic.peer_pdcid) {
    const std::uint32_t answers = connection.role == Role::kResponder ? 1 : 0;
    context_.doorbell.write_word(
        model::reg::kConnJoin.offset,
        nic.slot | answers << model::reg::kConnJoinAnswers.lsb |
            std::uint32_t{*nic.peer_pdcid} << model::reg::kConnJoinPeerPdcid.lsb);
  }
  if (message->kind == Message::Kind::kClose) order(connection, model::reg::kConnOrderClosing);
  message->first_packet = nic.posted_packets;
  nic.posted_packets += packets_in(message->bytes, context_.config.mtu_bytes);
  message->end_packet = nic.posted_packets;
  if (message->kind != Message::Kind::kReadData) {
    message->label = {.flow = connection.peer.flow,
                      .packet = message->first_packet - connection.first_own_packet,
                      .is_data = message->kind == Message::Kind::kWork};
  }
  nic.clear_at.reset();
  connection.in_transit.push_back(*message);
  ring(connection, *message);
}

void Outbound::ring(Connection& connection, const Message& message) {
  connection.nic_has_message = true;
  const std::uint64_t whole_packets = message.end_packet - message.first_packet - 1;
  const auto cut_bytes = static_cast<std::uint32_t>(whole_packets * context_.config.mtu_bytes + 1);
  context_.doorbell.write_word(model::reg::kPostSize.offset,
                               message.is_cut ? cut_bytes : message.bytes);
  context_.doorbell.write_word(model::reg::kPost.offset, connection.nic.slot);
}

void Outbound::order(const Connection& connection, model::RegisterField bit) {
  context_.doorbell.write_word(model::reg::kConnOrder.offset, connection.nic.slot | 1U << bit.lsb);
}

std::optional<Message> Outbound::next_message(Connection& connection) {
  if (connection.nic.is_closing || connection.role == Role::kFarewell) {
    return close_message(connection);
  }
  if (!connection.read_data.empty()) {
    if (has_had_turn(connection)) return close_message(connection);
    const Message message = connection.read_data.front();
    connection.read_data.pop_front();
    return message;
  }
  if (connection.asking) return next_read_request(connection);
  if (connection.nic.close_by <= context_.calendar.now()) {
    return connection.is_drained() ? close_message(connection) : std::nullopt;
  }
  if (std::optional<Message> message = next_work(connection)) return message;
  if (!connection.is_idle()) return std::nullopt;
  const bool expects_work = connection.role == Role::kInitiator && !connection.released;
  if (connection.nic.is_dismissed || (!expects_work && !stays_open(connection))) {
    return close_message(connection);
  }
  if (expects_work || idle_timeout_ > kIdleClearWait) clear_when_idle(connection);
  return std::nullopt;
}

std::optional<Message> Outbound::next_work(Connection& connection) {
  const sim::Picos now = context_.calendar.now();
  PendingWork& pending = connection.pending;
  if (connection.drains) return std::nullopt;
  std::optional<std::uint64_t> number;
  if (const std::optional<sim::Picos> due = pending.retry_due(); due && *due <= now) {
    number = pending.take_retry();
  } else if (due) {
    if (std::exchange(connection.retry_at, *due) != *due) serve_at(*due, connection);
    if (connection.peer.in_order) return std::nullopt;
  }
  for (; !number && !connection.work.empty(); connection.work.pop_front()) {
    const auto& [work, is_cancelled] = connection.work.front();
    if (work.operation == Operation::kRead && !is_cancelled) return next_read_request(connection);
    number = pending.add(work);
    if (!is_cancelled) continue;
    pending.note_error(*number, Status::kAborted, wire::kSesCancelled);
    pending.end_try(*std::exchange(number, {}), now, 0);
    serve_at(0, connection);
  }
  if (!number) return std::nullopt;
  const WorkRequest& work = pending.work(*number);
  Message message{.ses = request_of(work, connection.next_message_id()),
                  .address = work.local_address,
                  .bytes = work.bytes,
                  .work = *number};
  const auto generation = connection.generations.find(resource_of(message.ses));
  if (generation != connection.generations.end()) message.ses.ri_generation = generation->second;
  return message;
}

// The peer may be keeping responses whose clear was lost.
void Outbound::clear_when_idle(Connection& connection) {
  NicConnection& nic = connection.nic;
  if (nic.cleared_packets == nic.answered_packets) return;
  if (!nic.clear_at) {
    serve_at(nic.clear_at.emplace(context_.calendar.now() + kIdleClearWait), connection);
  } else if (*nic.clear_at <= context_.calendar.now()) {
    nic.cleared_packets = nic.answered_packets;
    order(connection, model::reg::kConnOrderClear);
  }
}

}  // namespace uenic::host
