#include "tlm/roce/responder.hpp"

#include <algorithm>
#include <utility>

namespace uenic::roce {

Responder::Response Responder::on_request(const wire::RoceHeaders& headers, std::uint32_t bytes) {
  const std::int32_t ahead = psns_.beyond(headers.bth.psn, expected_);
  if (ahead < 0) return on_duplicate(headers, static_cast<std::uint64_t>(-ahead));
  if (ahead > 0) {
    if (std::exchange(has_sent_nak_, true)) return {};
    return {.acknowledge = acknowledge(expected_, wire::kSyndromeSequenceError)};
  }
  has_sent_nak_ = false;
  if (headers.bth.opcode != wire::kRoceReadRequest) return take_data(headers, bytes);
  const std::optional<std::uint64_t> end =
      headers.reth ? queue_read(expected_, *headers.reth) : std::nullopt;
  if (!end) return {.acknowledge = acknowledge(expected_, wire::kSyndromeAccessError)};
  expected_ = *end;
  ++messages_;
  return {};
}

Responder::Response Responder::on_duplicate(const wire::RoceHeaders& headers,
                                            std::uint64_t behind_pkts) {
  if (behind_pkts > expected_ - first_since_reset_) return {};
  if (headers.bth.opcode == wire::kRoceReadRequest && headers.reth) {
    queue_read(expected_ - behind_pkts, *headers.reth);
    return {};
  }
  if (!headers.bth.ack_request) return {};
  return {.acknowledge = acknowledge(expected_ - 1, wire::kSyndromeAck)};
}

Responder::Response Responder::take_data(const wire::RoceHeaders& headers, std::uint32_t bytes) {
  const std::uint8_t opcode = headers.bth.opcode;
  if (kSendOpcodes.begins(opcode)) {
    const auto queue = buffers_.receive_queues.find(receive_queue_);
    if (queue == buffers_.receive_queues.end()) return {};
    room_ = {queue->second.front().local_address, queue->second.front().bytes};
  } else if (headers.reth) {
    const std::optional<host::Region> region = region_of(*headers.reth);
    if (!region) return {.acknowledge = acknowledge(expected_, wire::kSyndromeAccessError)};
    room_ = *region;
  }
  if (bytes > room_.bytes) {
    return {.acknowledge = acknowledge(expected_, wire::kSyndromeInvalidRequest)};
  }

  Response response{.address = room_.address};
  room_ = {room_.address + bytes, room_.bytes - bytes};
  if (kSendOpcodes.ends(opcode)) response.completion = finish_receive();
  if (kSendOpcodes.ends(opcode) || kWriteOpcodes.ends(opcode)) ++messages_;
  if (headers.bth.ack_request) response.acknowledge = acknowledge(expected_, wire::kSyndromeAck);
  ++expected_;
  return response;
}

// The buffer stays in its queue until now, so that a message that starts over finds it again.
host::Completion Responder::finish_receive() {
  std::deque<host::WorkRequest>& queue = buffers_.receive_queues.at(receive_queue_);
  const host::Completion completion{
      .id = queue.front().id,
      .operation = host::Operation::kReceive,
      .bytes = static_cast<std::uint32_t>(queue.front().bytes - room_.bytes)};
  queue.pop_front();
  if (queue.empty()) buffers_.receive_queues.erase(receive_queue_);
  return completion;
}

std::optional<host::Region> Responder::region_of(const wire::Reth& reth) const {
  const auto entry = buffers_.regions.find(reth.key);
  if (entry == buffers_.regions.end()) return std::nullopt;
  const host::Region& region = entry->second;
  if (!region.holds(reth.address, reth.length)) return std::nullopt;
  return {{region.address + reth.address, reth.length}};
}

std::optional<std::uint64_t> Responder::queue_read(std::uint64_t packet, const wire::Reth& reth) {
  const std::optional<host::Region> region = region_of(reth);
  if (!region) return std::nullopt;
  const std::uint64_t end = packet + host::packets_in(reth.length, mtu_bytes_);
  reads_[end] = {packet, packet, *region};
  attempts_.forget_before(expected_ - std::min(expected_, 4 * kMaxOutstandingPkts));
  return end;
}

Outgoing Responder::send() {
  auto& [end, read] = *reads_.begin();
  const std::uint64_t packet = read.next++;
  const auto bytes =
      static_cast<std::uint32_t>(std::min<std::uint64_t>(read.rest.bytes, mtu_bytes_));
  Outgoing out{.headers = acknowledge(packet, wire::kSyndromeAck),
               .label = {.attempt = attempts_.count(packet), .packet = packet, .is_data = true},
               .address = read.rest.address,
               .bytes = bytes};
  out.headers.bth.opcode = kReadDataOpcodes.pick(packet == read.first, read.next == end);
  read.rest = {read.rest.address + bytes, read.rest.bytes - bytes};
  if (read.next == end) reads_.erase(reads_.begin());
  return out;
}

wire::RoceHeaders Responder::acknowledge(std::uint64_t packet, std::uint8_t syndrome) const {
  return {.bth = {.opcode = wire::kRoceAcknowledge, .psn = psns_.psn_of(packet)},
          .aeth = {{syndrome, messages_}}};
}

void Responder::reset(PsnSpace psns, std::uint64_t packet) {
  psns_ = psns;
  expected_ = first_since_reset_ = packet;
  has_sent_nak_ = false;
  reads_.clear();
}

}  // namespace uenic::roce
