#include "tlm/host/outbound.hpp"

#include <algorithm>
#include <utility>

#include "tlm/nic/csr.hpp"

namespace uenic::host {
namespace {

/// Bounds what a peer has to queue, and is still several round trips at line rate.
constexpr std::uint32_t kMaxReadParts = 1024;

wire::Ses request_of(const WorkRequest& work, std::uint16_t message_id, std::uint16_t pdcid) {
  wire::Ses ses{
      .som = true, .message_id = message_id, .job_id = pdcid, .request_length = work.bytes};
  if (work.operation == Operation::kSend) {
    ses.opcode = wire::kSesSend;
    ses.pid_on_fep = work.key >> 12 & 0xFFFU;
    ses.resource_index = work.key & 0xFFFU;
  } else {
    ses.opcode = work.operation == Operation::kRead ? wire::kSesRead : wire::kSesWrite;
    ses.buffer_offset = work.remote_offset;
    ses.memory_key = work.key;
  }
  return ses;
}

void set_part(wire::Ses& ses, std::uint32_t offset, std::uint32_t bytes) {
  ses.som = offset == 0;
  ses.eom = offset + bytes == ses.request_length;
  ses.message_offset = offset;
  ses.payload_length = ses.som ? 0 : static_cast<std::uint16_t>(bytes);
}

Completion completion_of(const WorkRequest& work, Status status, sim::Picos time) {
  return {work.id, work.operation, status, work.bytes, time};
}

}  // namespace

std::uint64_t Outbound::NicConnection::number_of(wire::Psn psn) const {
  const wire::Psn base = start_psn + static_cast<wire::Psn>(acked_packets);
  return acked_packets + static_cast<std::uint64_t>(wire::psn_distance(psn, base));
}

std::uint64_t Outbound::packets_of(std::uint32_t bytes) const {
  return packets_in(bytes, context_.config.mtu_bytes);
}

std::uint64_t Outbound::end_of(const Message& message) const {
  return message.first_packet + packets_of(message.bytes);
}

void Outbound::post(ConnectionId id, const WorkRequest& work) {
  Connection& connection = connections_.at(id);
  connection.work.push_back(work);
  if (connection.work.size() == 1) serve_at(0, connection);
}

void Outbound::post_read_data(ConnectionId id, const Message& message, sim::Picos time) {
  Connection& connection = connections_.at(id);
  connection.read_data.push_back(message);
  connection.peer.flow = message.label.flow;
  spares_.remove(id);
  if (connection.read_data.size() == 1) serve_at(time, connection);
}

void Outbound::disconnect(ConnectionId id) {
  connections_.at(id).released = true;
  serve_at(0, connections_[id]);
}

bool Outbound::has_failed(ConnectionId id) const {
  return connections_.at(id).status != Status::kOk;
}

bool Outbound::has_begun_to_close(ConnectionId id) const {
  return connections_.at(id).close_posted;
}

bool Outbound::waits_for_slot(ConnectionId id) const {
  return connections_.at(id).phase == Phase::kWaiting;
}

// A report about the slot's last holder can cross the opening of its next.
void Outbound::fail(std::uint16_t slot, Status status) {
  Connection* const connection = slot < holders_.size() ? holders_[slot] : nullptr;
  const bool never_opened = status == Status::kNoConnection;
  if (connection == nullptr || connection->phase != (never_opened ? Phase::kOpening : Phase::kOpen))
    return;
  connection->status = status;
  if (!never_opened) return serve_at(0, *connection);
  holders_[slot] = nullptr;
  context_.calendar.at<&Outbound::release_slot>(0, *this, connection);
}

void Outbound::on_commit(const nic::Commit& commit) {
  const nic::Txn& txn = commit.txn;
  if (txn.sack.verdict != nic::Verdict::kAccepted || txn.lookup.slot >= holders_.size()) return;
  Connection* const connection = holders_[txn.lookup.slot];
  if (connection == nullptr) return;
  if (txn.ev.kind == nic::EventKind::kClose) {
    holders_[txn.lookup.slot] = nullptr;
    return context_.calendar.at<&Outbound::release_slot>(commit.done, *this, connection);
  }
  if (!txn.sack.scheduled) return;  // a timer of the slot's last holder
  context_.observer.on_commit(connection->peer, commit);

  bool has_news = txn.ev.close_asked;
  connection->nic.is_dismissed |= txn.ev.close_asked;
  if (txn.ev.no_room) connection->progress_at = commit.done;  // a READ may wait for as long
  if (txn.ev.kind == nic::EventKind::kOpen) {
    connection->phase = Phase::kOpen;
    has_news = true;
  }
  if (txn.schedule.message_sent) {
    connection->nic_has_message = false;
    has_news = true;
  }
  if (txn.sack.base_moved) {
    connection->nic.acked_packets = connection->nic.number_of(txn.sack.base_psn);
    connection->progress_at = commit.done;
    auto& resends = connection->resends;
    while (!resends.empty() && resends.begin()->first < connection->nic.acked_packets) {
      resends.erase(resends.begin());
    }
    has_news |= !connection->in_transit.empty() &&
                end_of(connection->in_transit.front()) <= connection->nic.acked_packets;
  }
  if (has_news) serve_at(commit.done, *connection);
}

void Outbound::serve_at(sim::Picos time, Connection& connection) {
  context_.calendar.at<&Outbound::serve>(time, *this, &connection);
}

void Outbound::serve(Connection* connection) {
  if (connection->phase == Phase::kFree) return;
  retire(*connection);
  if (connection->status != Status::kOk) flush(*connection);
  if (connection->phase == Phase::kOpen) {
    const bool is_over = connection->close_posted && connection->in_transit.empty();
    if (is_over || connection->status != Status::kOk) {
      close(*connection);
    } else {
      feed(*connection);
    }
  }
  if (connection->phase == Phase::kClosed && connection->released && connection->work.empty()) {
    recycle(*connection);
  }
}

void Outbound::retire(Connection& connection) {
  sim::Fifo<Message>& messages = connection.in_transit;
  while (!messages.empty() && end_of(messages.front()) <= connection.nic.acked_packets) {
    Message message = messages.front();
    messages.pop_front();
    message.completion.time = context_.calendar.now();
    if (message.kind == Message::Kind::kWork) context_.completions.push(message.completion);
  }
}

// The application may post more from its interrupt, so each queue is taken away first.
void Outbound::flush(Connection& connection) {
  const sim::Picos now = context_.calendar.now();
  if (connection.read_offset != 0) connection.work.pop_front();  // it is among the reads
  connection.read_offset = 0;
  connection.read_data.clear();
  const sim::Fifo<WorkRequest> unsent = std::exchange(connection.work, {});
  for (const auto& [id, read] : std::exchange(connection.reads, {})) {
    context_.completions.push(completion_of(read.work, connection.status, now));
  }
  for (Message& message : std::exchange(connection.in_transit, {})) {
    message.completion.status = connection.status;
    message.completion.time = now;
    if (message.kind == Message::Kind::kWork) context_.completions.push(message.completion);
  }
  for (const WorkRequest& work : unsent) {
    context_.completions.push(completion_of(work, connection.status, now));
  }
}

void Outbound::feed(Connection& connection) {
  if (connection.nic_has_message) return;
  std::optional<Message> message = next_message(connection);
  if (!message) return;
  message->first_packet = connection.nic.posted_packets;
  if (message->kind != Message::Kind::kReadData) {
    message->label = {.flow = connection.peer.flow,
                      .packet = message->first_packet - connection.first_own_packet,
                      .is_data = message->kind == Message::Kind::kWork};
  }
  connection.nic.posted_packets = end_of(*message);
  connection.in_transit.push_back(*message);
  connection.nic_has_message = true;
  context_.doorbell.write_word(nic::reg::kPostSize.offset, message->bytes);
  context_.doorbell.write_word(nic::reg::kPost.offset, connection.nic.slot);
}

std::optional<Message> Outbound::next_message(Connection& connection) {
  if (!connection.read_data.empty()) {
    Message message = connection.read_data.front();
    connection.read_data.pop_front();
    message.ses.message_id = connection.nic.message_id++;
    return message;
  }
  if (connection.work.empty()) {
    const bool expects_work = !connection.released && !connection.answers_reads;
    if (expects_work || !connection.is_idle() || stays_open(connection)) return std::nullopt;
    spares_.remove(connection.id);
    connection.close_posted = true;
    ++closing_;
    return Message{.kind = Message::Kind::kClose};
  }
  const WorkRequest work = connection.work.front();
  if (work.operation == Operation::kRead) {
    if (connection.read_parts == kMaxReadParts) return std::nullopt;
    return next_read_request(connection);
  }
  connection.work.pop_front();
  return Message{.ses = request_of(work, connection.nic.message_id++, connection.nic.pdcid),
                 .address = work.local_address,
                 .bytes = work.bytes,
                 .completion = completion_of(work, Status::kOk, 0)};
}

Message Outbound::next_read_request(Connection& connection) {
  const WorkRequest work = connection.work.front();
  const std::uint32_t offset = connection.read_offset;
  const std::uint32_t bytes = std::min(work.bytes - offset, context_.config.mtu_bytes);
  Message message{.kind = Message::Kind::kReadRequest,
                  .ses = request_of(work, connection.nic.message_id, connection.nic.pdcid)};
  set_part(message.ses, offset, bytes);
  if (message.ses.som) {
    connection.reads[connection.nic.message_id] = {
        work, static_cast<std::uint32_t>(packets_of(work.bytes))};
  }
  connection.read_offset = message.ses.eom ? 0 : offset + bytes;
  if (message.ses.eom) {
    connection.work.pop_front();
    ++connection.nic.message_id;
  }
  if (connection.read_parts++ == 0) connection.progress_at = context_.calendar.now();
  if (!connection.watches_reads) watch_reads(&connection);
  return message;
}

// The data returns on the peer's connection, whose failure this side would never hear of.
void Outbound::watch_reads(Connection* connection) {
  const sim::Picos deadline = connection->progress_at + context_.config.read_timeout;
  connection->watches_reads = !connection->reads.empty();
  if (!connection->watches_reads) return;
  if (deadline > context_.calendar.now()) {
    return context_.calendar.at<&Outbound::watch_reads>(deadline, *this, connection);
  }
  connection->status = Status::kReadTimeout;
  serve(connection);
}

std::optional<std::uint64_t> Outbound::address_for(const wire::Descriptor& read_data) const {
  const wire::Ses& ses = read_data.headers.ses;
  const auto holder = by_pdcid_.find(static_cast<std::uint16_t>(ses.job_id));
  if (holder == by_pdcid_.end()) return std::nullopt;
  const Connection& connection = *holder->second;
  const auto read = connection.reads.find(ses.read_request_message_id);
  if (read == connection.reads.end() || connection.peer.address != read_data.headers.ip.src ||
      std::uint64_t{ses.message_offset} + read_data.payload_bytes > read->second.work.bytes) {
    return std::nullopt;
  }
  return read->second.work.local_address + ses.message_offset;
}

void Outbound::count_read_data(const wire::Ses& ses, sim::Picos time) {
  Connection& connection = *by_pdcid_.at(static_cast<std::uint16_t>(ses.job_id));
  const auto read = connection.reads.find(ses.read_request_message_id);
  connection.progress_at = time;
  const bool is_whole = --read->second.parts_left == 0;
  if (connection.read_parts-- == kMaxReadParts || is_whole) serve_at(time, connection);
  if (!is_whole) return;
  const Completion completion = completion_of(read->second.work, Status::kOk, time);
  connection.reads.erase(read);
  if (!waiting_.empty()) context_.calendar.at<&Outbound::open_waiting>(time, *this);
  context_.completions.push(completion);
}

void Outbound::fetch(std::uint16_t slot, wire::Psn psn, wire::Descriptor& packet) {
  if (slot >= holders_.size() || holders_[slot] == nullptr) return;
  Connection& connection = *holders_[slot];
  const std::uint64_t number = connection.nic.number_of(psn);
  const sim::Fifo<Message>& messages = connection.in_transit;
  // A READ that timed out can leave a packet behind. Without an SES header no peer takes it.
  if (messages.empty() || number < messages.front().first_packet) return;
  const Message& message =
      number >= messages.back().first_packet
          ? messages.back()
          : std::ranges::upper_bound(messages, number, {}, &Message::first_packet)[-1];
  const std::uint64_t index = number - message.first_packet;

  packet.label = message.label;
  packet.label.packet += index;
  if (number < connection.nic.fetched_packets) packet.label.attempt = ++connection.resends[number];
  connection.nic.fetched_packets = std::max(connection.nic.fetched_packets, number + 1);

  wire::Pds& pds = packet.headers.pds;
  if (message.kind == Message::Kind::kClose) {
    pds.type = wire::PdsType::kControl;
    pds.next_hdr = wire::kCtlClose;
    return;
  }
  const auto offset = static_cast<std::uint32_t>(index * context_.config.mtu_bytes);
  pds.next_hdr = message.kind == Message::Kind::kReadData ? wire::kNextHdrResponseWithData
                                                          : wire::kNextHdrRequest;
  packet.headers.ses = message.ses;
  packet.payload_bytes = std::min(message.bytes - offset, context_.config.mtu_bytes);
  if (message.kind == Message::Kind::kWork)
    set_part(packet.headers.ses, offset, packet.payload_bytes);
  context_.observer.on_fetch(packet.label, context_.calendar.now());
  if (!context_.config.moves_data) return;
  packet.payload.resize(packet.payload_bytes);
  context_.memory.read(message.address + offset, packet.payload);
}

}  // namespace uenic::host
