#include "tlm/host/inbound.hpp"

#include <algorithm>
#include <tuple>

namespace uenic::host {

using nic::Placement;

void Inbound::expose(std::uint64_t key, const Region& region) {
  regions_[key] = region;
  latest_key_.reset();
}

void Inbound::withdraw(std::uint64_t key) {
  regions_.erase(key);
  latest_key_.reset();
}

Placement Inbound::place(const wire::Descriptor& packet, sim::Picos time) {
  const wire::Ses& ses = packet.headers.ses;
  if (packet.headers.pds.syn()) note_syn(packet.headers);
  if (packet.headers.pds.next_hdr == wire::kNextHdrResponseWithData) {
    // The data of a READ that has failed is taken and discarded.
    if (const std::optional<std::uint64_t> address = outbound_.address_for(packet)) {
      store(packet, *address, time);
      outbound_.count_read_data(ses, time);
    }
    return Placement::kTaken;
  }
  if (packet.headers.pds.next_hdr != wire::kNextHdrRequest ||
      std::uint64_t{ses.message_offset} + packet.payload_bytes > ses.request_length) {
    return Placement::kNever;
  }
  if (ses.opcode == wire::kSesSend) return place_send(packet, time);

  const std::optional<std::uint64_t> address = address_of(ses);
  if (address && ses.opcode == wire::kSesRead) return answer_read(packet, *address, time);
  if (!address || ses.opcode != wire::kSesWrite) return Placement::kNever;
  store(packet, *address + ses.message_offset, time);
  return Placement::kTaken;
}

std::optional<std::uint64_t> Inbound::address_of(const wire::Ses& ses) {
  if (latest_key_ != ses.memory_key) {
    const auto entry = regions_.find(ses.memory_key);
    if (entry == regions_.end()) return std::nullopt;
    std::tie(latest_key_, latest_region_) = *entry;
  }
  if (!latest_region_.holds(ses.buffer_offset, ses.request_length)) return std::nullopt;
  return latest_region_.address + ses.buffer_offset;
}

// Whichever packet of a message comes first takes the oldest buffer of its queue.
Placement Inbound::place_send(const wire::Descriptor& packet, sim::Picos time) {
  const wire::Ses& ses = packet.headers.ses;
  const std::pair key{Sender{packet.headers.ip.src, packet.headers.pds.spdcid}, ses.message_id};
  auto entry = receiving_.find(key);
  if (entry == receiving_.end()) {
    const auto queue =
        receive_queues_.find(std::uint64_t{ses.pid_on_fep} << 12 | ses.resource_index);
    if (queue == receive_queues_.end()) return Placement::kNotNow;
    if (queue->second.front().bytes < ses.request_length) return Placement::kNever;
    entry =
        receiving_
            .emplace(key, Receive{queue->second.front(), ses.request_length, ses.request_length})
            .first;
    queue->second.pop_front();
    if (queue->second.empty()) receive_queues_.erase(queue);
  }
  Receive& receive = entry->second;
  if (ses.request_length != receive.message_bytes || packet.payload_bytes > receive.bytes_left) {
    return Placement::kNever;
  }
  store(packet, receive.work.local_address + ses.message_offset, time);
  receive.bytes_left -= packet.payload_bytes;
  if (receive.bytes_left == 0) {
    const Completion completion{receive.work.id, Operation::kReceive, Status::kOk,
                                receive.message_bytes, time};
    receiving_.erase(entry);
    context_.completions.push(completion);
  }
  return Placement::kTaken;
}

Placement Inbound::answer_read(const wire::Descriptor& packet, std::uint64_t address,
                               sim::Picos time) {
  const wire::Ses& request = packet.headers.ses;
  const std::uint32_t mtu_bytes = context_.config.mtu_bytes;
  const std::uint32_t bytes =
      request.som ? std::min(request.request_length, mtu_bytes) : request.payload_length;
  if (bytes > std::min(mtu_bytes, request.request_length - request.message_offset)) {
    return Placement::kNever;
  }
  const ConnectionId responder = responder_for(packet);
  if (outbound_.has_failed(responder)) return Placement::kNever;
  outbound_.post_read_data(
      responder,
      {.kind = Message::Kind::kReadData,
       .ses = {.opcode = wire::kSesResponseWithData,
               .return_code = wire::kSesReturnOk,
               .job_id = request.job_id,
               .payload_length = static_cast<std::uint16_t>(bytes),
               .message_offset = request.message_offset,
               .modified_length = request.request_length,
               .read_request_message_id = request.message_id},
       .address = address + request.message_offset,
       .bytes = bytes,
       .label = {.flow = packet.label.flow, .packet = packet.label.packet, .is_data = true}},
      time);
  return Placement::kTaken;
}

ConnectionId Inbound::responder_for(const wire::Descriptor& request) {
  const wire::Packet& headers = request.headers;
  const Sender sender{headers.ip.src, headers.pds.spdcid};
  if (const auto entry = responders_.find(sender); entry != responders_.end()) {
    if (!outbound_.has_begun_to_close(entry->second)) return entry->second;
    outbound_.disconnect(entry->second);
  }
  return responders_[sender] = outbound_.connect(
             {headers.ip.src, headers.ethernet.src, headers.pds.is_ordered(), request.label.flow},
             /*answers_reads=*/true);
}

// A connection that fails sends no close. Its successor's first PSN tells that it is gone.
void Inbound::note_syn(const wire::Packet& headers) {
  const Sender sender{headers.ip.src, headers.pds.spdcid};
  const wire::Psn start_psn = headers.pds.start_psn();
  if (start_psns_.try_emplace(sender, start_psn).first->second == start_psn) return;
  on_close(sender.first, sender.second);
  start_psns_[sender] = start_psn;
}

void Inbound::on_close(const wire::IpAddress& peer, std::uint16_t pdcid) {
  const Sender sender{peer, pdcid};
  start_psns_.erase(sender);
  if (const auto entry = responders_.extract(sender)) outbound_.disconnect(entry.mapped());
  // The buffers of SENDs that were left incomplete are free again.
  auto entry = receiving_.lower_bound({sender, 0});
  for (; entry != receiving_.end() && entry->first.first == sender;
       entry = receiving_.erase(entry)) {
    receive_queues_[entry->second.work.key].push_front(entry->second.work);
  }
}

void Inbound::store(const wire::Descriptor& packet, std::uint64_t address, sim::Picos time) {
  context_.observer.on_place(packet.label, address, packet.payload_bytes, time);
  if (context_.config.moves_data) context_.memory.write(address, packet.payload);
}

}  // namespace uenic::host
