// Outbound's READs, from their requests to their data.
#include <algorithm>

#include "tlm/host/outbound/outbound.hpp"

namespace uenic::host {
namespace {

/// Bounds what a peer has to queue, and is still several round trips at line rate.
constexpr std::uint32_t kMaxReadParts = 1024;

}  // namespace

std::optional<Message> Outbound::next_read_request(Connection& connection) {
  if (connection.read_parts == kMaxReadParts) return std::nullopt;
  const WorkRequest work = connection.work.front().work;
  const std::uint16_t message_id =
      connection.asking ? *connection.asking : connection.next_message_id();
  const std::uint32_t offset = connection.asking ? connection.read_offset : 0;
  const std::uint32_t bytes = std::min(work.bytes - offset, context_.config.mtu_bytes);
  Message message{.kind = Message::Kind::kReadRequest, .ses = request_of(work, message_id)};
  set_part(message.ses, offset, bytes);
  ++connection.reads.try_emplace(message_id, Connection::Read{work}).first->second.parts;
  connection.read_offset = offset + bytes;
  connection.asking = message_id;
  if (message.ses.eom) {
    connection.work.pop_front();
    connection.asking.reset();
  }
  if (connection.read_parts++ == 0) connection.progress_at = context_.calendar.now();
  if (!connection.watches_reads) watch_reads(&connection);
  return message;
}

// No timer of this NIC runs for data that the peer has yet to send.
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

model::Placement Outbound::place(const wire::Descriptor& packet, std::uint16_t pdcid,
                                 sim::Picos time) {
  const auto holder = by_pdcid_.find(pdcid);
  if (holder == by_pdcid_.end()) return model::Placement::kNever;
  Connection& connection = *holder->second;
  Response response = first_response_to(packet);
  if (packet.headers.pds.next_hdr == wire::kNextHdrResponseWithData) {
    response.code = take_read_data(connection, packet.headers.ses.read_request_message_id, packet,
                                   packet.label, time);
  }
  return connection.nic.responses.add(packet.headers.pds.psn, response);
}

Response Outbound::response_to(const nic::Answered& request) {
  const auto holder = by_pdcid_.find(request.pdcid);
  return holder != by_pdcid_.end() ? holder->second->nic.responses.take(request)
                                   : ResponseLog().take(request);
}

/// Returns the code for the response to that packet.
std::uint8_t Outbound::take_read_data(Connection& connection, std::uint16_t message_id,
                                      const wire::Descriptor& packet, const wire::Label& label,
                                      sim::Picos time) {
  const wire::Ses& ses = packet.headers.ses;
  const auto entry = connection.reads.find(message_id);
  if (entry == connection.reads.end()) return wire::kSesUndeliverable;
  Connection::Read& read = entry->second;
  connection.progress_at = time;
  if (ses.return_code > wire::kSesReturnOk) {
    end_read(connection, message_id, Status::kRejected, ses.return_code, time);
    return wire::kSesReturnOk;
  }
  if (std::uint64_t{ses.message_offset} + packet.payload_bytes > read.work.bytes) {
    end_read(connection, message_id, Status::kRejected, wire::kSesOperationViolation, time);
    return wire::kSesOperationViolation;
  }
  if (read.ranges.overlaps(ses.message_offset, packet.payload_bytes)) return wire::kSesReturnOk;
  if (!context_.store(packet, label, read.work.local_address + ses.message_offset, time)) {
    end_read(connection, message_id, Status::kAborted, wire::kSesUncorrectable, time);
    return wire::kSesUncorrectable;
  }
  read.ranges.add(ses.message_offset, packet.payload_bytes);
  if (read.parts != 0) {
    --read.parts;
    if (connection.read_parts-- == kMaxReadParts) serve_at(time, connection);
  }
  if (read.ranges.covers_first(read.work.bytes)) {
    end_read(connection, message_id, Status::kOk, wire::kSesReturnOk, time);
  }
  return wire::kSesReturnOk;
}

void Outbound::end_read(Connection& connection, std::uint16_t message_id, Status status,
                        std::uint8_t code, sim::Picos time) {
  const auto ended = connection.reads.extract(message_id);
  if (!ended) return;
  const Connection::Read& read = ended.mapped();
  connection.read_parts -= read.parts;
  if (connection.asking == message_id) {
    connection.asking.reset();
    connection.work.pop_front();
  }
  serve_at(time, connection);
  context_.completions.push({read.work.id, Operation::kRead, status, read.work.bytes, time, code});
}

}  // namespace uenic::host
