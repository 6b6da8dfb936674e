// The rules of the semantic sublayer (SES) that need no state.
#pragma once

#include <cstdint>

#include "tlm/host/work.hpp"
#include "tlm/wire/descriptor.hpp"

namespace uenic::host {

/// The data of a READ up to this long returns in its ACK.
inline constexpr std::uint32_t kMaxAckDataBytes = 16;

/// What a target says of one packet.
struct Response {
  std::uint8_t code = wire::kSesReturnOk;
  std::uint8_t generation = 0;
  std::uint16_t message_id = 0;
  std::uint32_t job_id = 0;
  std::uint32_t message_bytes = 0;
  bool has_data = false;  ///< it answers a short READ, of this place:
  std::uint64_t key = 0;
  std::uint64_t address = 0;
  wire::Label label;

  /// The default response cannot stand in for it, so it is guaranteed.
  [[nodiscard]] bool is_kept() const { return code != wire::kSesReturnOk || has_data; }
};

/// A deferrable send is taken as a plain one, as a target may.
constexpr bool is_tagged(std::uint8_t opcode) {
  return opcode == wire::kSesTaggedSend || opcode == wire::kSesDeferrableTaggedSend;
}
constexpr bool is_send(std::uint8_t opcode) {
  return opcode == wire::kSesSend || opcode == wire::kSesDeferrableSend || is_tagged(opcode);
}
constexpr bool asks_for_retry(std::uint8_t code) {
  return code >= wire::kSesBadGeneration && code <= wire::kSesNoMatch;
}
constexpr std::uint32_t endpoint_of(const wire::Ses& request) {
  return std::uint32_t{request.pid_on_fep} << 12 | request.resource_index;
}

/// Sends and memory accesses each have their own space of resource indexes.
constexpr std::uint32_t resource_of(const wire::Ses& request) {
  return endpoint_of(request) | (is_send(request.opcode) ? 1U << 24 : 0);
}

/// The answer to a packet by its headers alone: an error if it is of an unsupported kind or does
/// not fit its own message, and otherwise success.
Response first_response_to(const wire::Descriptor& packet);
/// Whether its sender has given the message up.
constexpr bool is_given_up(const wire::Ses& request) {
  return request.initiator_error || request.opcode == wire::kSesAbort;
}
/// Whether a packet of a WRITE or SEND carries the bytes that its header promises.
bool has_stated_length(const wire::Descriptor& packet);
/// Success, or why a request may not reach what is addressed so.
std::uint8_t admission_of(const wire::Ses& request, const Addressing& addressing);
/// Writes the ACK's `next_hdr`, SES header and length of payload.
void write_response(const Response& response, wire::Descriptor& ack);

/// The header of the first packet.
wire::Ses request_of(const WorkRequest& work, std::uint16_t message_id);
void set_part(wire::Ses& request, std::uint32_t offset, std::uint32_t bytes);
/// The code with which an ACK's response ends a message of this length: success, unless it is an
/// error or the target has taken only a part.
std::uint8_t result_of(const wire::Ses& response, std::uint32_t message_bytes);

}  // namespace uenic::host
