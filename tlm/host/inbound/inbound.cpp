#include "tlm/host/inbound/inbound.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace uenic::host {
namespace {

/// A message that has failed and is this far behind will not go on.
constexpr std::int32_t kStalePackets = 2 * model::kLargestWindow;

/// An abort stands for no bytes, whatever it carries.
std::uint32_t bytes_in(const wire::Descriptor& packet) {
  return packet.headers.ses.opcode == wire::kSesAbort ? 0 : packet.payload_bytes;
}

}  // namespace

bool Inbound::Arrival::includes(const wire::Descriptor& packet) const {
  const wire::Ses& ses = packet.headers.ses;
  const wire::Psn psn = packet.headers.pds.psn;
  return (ses.request_length == message_bytes || ses.opcode == wire::kSesAbort) &&
         !ranges.overlaps(ses.message_offset, bytes_in(packet)) &&
         !(last_psn && wire::psn_later(psn, *last_psn)) &&
         (code == wire::kSesReturnOk || wire::psn_distance(psn, latest_psn) < kStalePackets);
}

model::Placement Inbound::place(const wire::Descriptor& packet, const model::Offer& offer,
                                sim::Picos time) {
  const wire::Ses& ses = packet.headers.ses;
  Origin& origin = origin_of(packet.headers, offer, time);
  Response response = first_response_to(packet);
  if (packet.headers.pds.next_hdr == wire::kNextHdrResponseWithData) {
    response.code = wire::kSesUndeliverable;  // a target has asked for none
  } else if (response.code == wire::kSesReturnOk) {
    if (ses.opcode != wire::kSesRead && ses.opcode != wire::kSesNoOp) {
      take_part(packet, origin, response, time);
    } else if (is_given_up(ses)) {
      response.code = wire::kSesInitiatorError;
    } else if (ses.opcode == wire::kSesRead && !answer_read(packet, origin, response, time)) {
      return model::Placement::kNever;
    }
  }
  return origin.responses.add(packet.headers.pds.psn, response);
}

Response Inbound::response_to(const nic::Answered& request) {
  const auto origin = origins_.find(request.pdcid);
  return origin != origins_.end() ? origin->second.responses.take(request)
                                  : ResponseLog().take(request);
}

// A sender that has died sends no close, and in time its id goes to another connection.
Inbound::Origin& Inbound::origin_of(const wire::Packet& headers, const model::Offer& offer,
                                    sim::Picos time) {
  if (const auto known = origins_.find(offer.pdcid); known != origins_.end()) {
    Origin& origin = known->second;
    if (origin.own.start_psn == offer.start_psn && origin.peer_pdcid == headers.pds.spdcid &&
        origin.peer == headers.ip.src) {
      return origin;
    }
    on_close(offer.pdcid, time);
  }
  return origins_[offer.pdcid] = {headers.ip.src, headers.pds.spdcid, offer};
}

void Inbound::on_close(std::uint16_t pdcid, sim::Picos time) {
  const auto closed = origins_.extract(pdcid);
  if (!closed) return;
  Origin& origin = closed.mapped();
  if (origin.responder) outbound_.drop_responder(*origin.responder);
  for (auto& [message_id, arrival] : origin.arrivals) give_up(arrival, wire::kSesDropped, time);
}

void Inbound::take_part(const wire::Descriptor& packet, Origin& origin, Response& response,
                        sim::Picos time) {
  const wire::Ses& ses = packet.headers.ses;
  auto entry = origin.arrivals.find(ses.message_id);
  if (entry != origin.arrivals.end() && !entry->second.includes(packet)) {
    give_up(entry->second, wire::kSesDropped, time);
    origin.arrivals.erase(std::exchange(entry, origin.arrivals.end()));
  }
  const bool is_first = entry == origin.arrivals.end();
  Arrival first{.message_bytes = ses.request_length, .sent_bytes = ses.request_length};
  Arrival& arrival = is_first ? first : entry->second;
  if (arrival.code == wire::kSesReturnOk) {
    if (const std::uint8_t code = store(packet, arrival, time); code != wire::kSesReturnOk) {
      give_up(arrival, code, time);
    }
  }
  response.code = arrival.code;
  response.generation = arrival.generation;
  if (ses.opcode == wire::kSesAbort) arrival.sent_bytes = ses.message_offset;
  if (ses.eom) arrival.last_psn = packet.headers.pds.psn;
  arrival.latest_psn = packet.headers.pds.psn;
  arrival.progress_at = time;
  const bool is_alone = ses.message_offset == 0 && bytes_in(packet) == arrival.sent_bytes;
  if (!is_alone) arrival.ranges.add(ses.message_offset, bytes_in(packet));
  if (is_alone || arrival.ranges.covers_first(arrival.sent_bytes)) {
    if (arrival.code == wire::kSesReturnOk) complete(ses, arrival, time);
    if (!is_first) origin.arrivals.erase(entry);
  } else if (is_first) {
    if (first.buffer) stall_due_.set(time + context_.config.read_timeout);
    origin.arrivals.emplace(ses.message_id, std::move(first));
  }
}

// Whichever packet of a SEND comes first takes its buffer.
std::uint8_t Inbound::store(const wire::Descriptor& packet, Arrival& arrival, sim::Picos time) {
  const wire::Ses& ses = packet.headers.ses;
  if (is_given_up(ses)) return wire::kSesInitiatorError;
  if (packet.payload_bytes > context_.config.mtu_bytes || !has_stated_length(packet) ||
      (arrival.buffer && !is_send(ses.opcode))) {
    return wire::kSesOperationViolation;
  }
  Regions::Place place;
  if (!is_send(ses.opcode)) {
    place = context_.regions.place_of(ses);
  } else if (!arrival.buffer) {
    const ReceiveQueues::Match match = receive_queues_.take(ses, packet.headers.pds.is_ordered());
    arrival.buffer = match.buffer;
    arrival.generation = match.generation;
    place.code = match.code;
  }
  if (place.code != wire::kSesReturnOk) return place.code;
  if (arrival.buffer) place.address = arrival.buffer->local_address;
  if (ses.som && ses.header_data_valid) arrival.immediate = ses.header_data;
  return context_.store(packet, packet.label, place.address + ses.message_offset, time)
             ? wire::kSesReturnOk
             : wire::kSesUncorrectable;
}

void Inbound::complete(const wire::Ses& request, const Arrival& arrival, sim::Picos time) {
  if (!arrival.buffer && !arrival.immediate) return;
  context_.completions.push(
      {.id = arrival.buffer ? arrival.buffer->id : request.memory_key,
       .operation = arrival.buffer ? Operation::kReceive : Operation::kPeerWrite,
       .bytes = arrival.message_bytes,
       .time = time,
       .immediate = arrival.immediate,
       .tag = is_tagged(request.opcode) ? std::optional(request.memory_key) : std::nullopt});
}

void Inbound::give_up(Arrival& arrival, std::uint8_t code, sim::Picos time) {
  arrival.code = code;
  if (const std::optional<WorkRequest> buffer = std::exchange(arrival.buffer, {})) {
    const Status status = code == wire::kSesUncorrectable ? Status::kAborted : Status::kIncomplete;
    context_.completions.push(
        {buffer->id, Operation::kReceive, status, arrival.message_bytes, time, code});
  }
}

void Inbound::give_up_stalled() {
  const sim::Picos now = context_.calendar.now();
  std::vector<Arrival*> stalled;
  for (auto& [pdcid, origin] : origins_) {
    for (auto& [message_id, arrival] : origin.arrivals) {
      if (!arrival.buffer) continue;
      if (const sim::Picos due = arrival.progress_at + context_.config.read_timeout; due > now) {
        stall_due_.set(due);
      } else {
        stalled.push_back(&arrival);
      }
    }
  }
  for (Arrival* const arrival : stalled) give_up(*arrival, wire::kSesDropped, now);
}

// Nothing negotiates the MTU, so a request that does not fit this one shows that the peer's
// differs.
bool Inbound::answer_read(const wire::Descriptor& packet, Origin& origin, Response& response,
                          sim::Picos time) {
  const wire::Packet& headers = packet.headers;
  const wire::Ses& request = headers.ses;
  const std::uint32_t mtu_bytes = context_.config.mtu_bytes;
  const std::uint32_t rest_bytes = request.request_length - request.message_offset;
  const std::uint32_t bytes = std::min(rest_bytes, mtu_bytes);
  const bool fits = request.message_offset % mtu_bytes == 0 &&
                    !(request.eom && bytes < rest_bytes) &&
                    (request.payload_length == 0 || request.payload_length == bytes);
  const auto [code, address] = context_.regions.place_of(request);
  response.code = fits ? code : wire::kSesOperationViolation;
  if (response.code != wire::kSesReturnOk) return true;
  const wire::Label label{
      .flow = packet.label.flow, .packet = packet.label.packet, .is_data = true};
  if (request.request_length <= kMaxAckDataBytes) {
    response.has_data = true;
    response.key = request.memory_key;
    response.address = address;
    response.label = label;
    return true;
  }
  if (!origin.responder) {
    origin.responder =
        outbound_.add_responder({.address = headers.ip.src,
                                 .next_hop = headers.ethernet.src,
                                 .in_order = headers.pds.is_ordered(),
                                 .flow = packet.label.flow,
                                 .is_native = headers.encapsulation == wire::Encapsulation::kNative,
                                 .vlan_count = headers.ethernet.vlan_count,
                                 .vlans = headers.ethernet.vlans},
                                origin.own, origin.peer_pdcid);
  }
  return outbound_.post_read_data(*origin.responder,
                                  {.kind = Message::Kind::kReadData,
                                   .ses = {.opcode = wire::kSesResponseWithData,
                                           .return_code = wire::kSesReturnOk,
                                           .message_id = request.message_id,
                                           .job_id = request.job_id,
                                           .payload_length = static_cast<std::uint16_t>(bytes),
                                           .message_offset = request.message_offset,
                                           .modified_length = request.request_length,
                                           .read_request_message_id = request.message_id},
                                   .address = address + request.message_offset,
                                   .bytes = bytes,
                                   .label = label,
                                   .key = request.memory_key},
                                  time);
}

}  // namespace uenic::host
