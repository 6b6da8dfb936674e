#include "tlm/host/ses_rules.hpp"

namespace uenic::host {
namespace {

constexpr std::uint32_t kDefaultJob = 1;

bool is_supported(const wire::Ses& request) {
  return request.version == 0 && (request.opcode <= wire::kSesRead || is_send(request.opcode) ||
                                  request.opcode == wire::kSesAbort);
}

std::uint8_t opcode_of(const WorkRequest& work) {
  if (work.operation == Operation::kSend) return work.tag ? wire::kSesTaggedSend : wire::kSesSend;
  if (work.operation == Operation::kNoOp) return wire::kSesNoOp;
  return work.operation == Operation::kRead ? wire::kSesRead : wire::kSesWrite;
}

}  // namespace

Response first_response_to(const wire::Descriptor& packet) {
  const wire::Ses& ses = packet.headers.ses;
  const std::uint8_t next_hdr = packet.headers.pds.next_hdr;
  const bool is_read_data = next_hdr == wire::kNextHdrResponseWithData;
  Response response{.message_id = ses.message_id,
                    .job_id = ses.job_id,
                    .message_bytes = is_read_data ? ses.modified_length : ses.request_length};
  if (is_read_data) return response;
  if (next_hdr != wire::kNextHdrRequest || !is_supported(ses)) {
    response.code = wire::kSesUnsupportedOperation;
    if (wire::ses_header_bytes(next_hdr) == 0) response.job_id = wire::job_id_in(packet.payload);
  } else if (ses.opcode != wire::kSesAbort &&
             std::uint64_t{ses.message_offset} + packet.payload_bytes > ses.request_length) {
    response.code = wire::kSesOperationViolation;
  }
  return response;
}

bool has_stated_length(const wire::Descriptor& packet) {
  const wire::Ses& ses = packet.headers.ses;
  return (ses.som || ses.payload_length == packet.payload_bytes) &&
         (!ses.eom || ses.message_offset + packet.payload_bytes == ses.request_length);
}

std::uint8_t admission_of(const wire::Ses& request, const Addressing& addressing) {
  const auto& [job, endpoint, is_absolute] = addressing;
  if (job && *job != request.job_id) return wire::kSesBadJob;
  if (((job || endpoint) && is_absolute == request.relative_address) ||
      (endpoint && *endpoint >> 12 != request.pid_on_fep)) {
    return wire::kSesBadProcess;
  }
  return endpoint && *endpoint != endpoint_of(request) ? wire::kSesBadIndex : wire::kSesReturnOk;
}

void write_response(const Response& response, wire::Descriptor& ack) {
  const bool is_ok = response.code == wire::kSesReturnOk;
  wire::Ses& ses = ack.headers.ses;
  ack.headers.pds.next_hdr = wire::kNextHdrResponse;
  ses = {
      .opcode = response.code > wire::kSesReturnOk ? wire::kSesResponse : wire::kSesDefaultResponse,
      .return_code = response.code,
      .message_id = response.message_id,
      .ri_generation = response.generation,
      .job_id = response.job_id,
      .modified_length = is_ok ? response.message_bytes : 0};
  if (!response.has_data) return;
  ack.headers.pds.next_hdr = wire::kNextHdrResponseWithData;
  ses.opcode = wire::kSesResponseWithData;
  ses.read_request_message_id = response.message_id;
  ack.payload_bytes = ses.payload_length = static_cast<std::uint16_t>(response.message_bytes);
}

wire::Ses request_of(const WorkRequest& work, std::uint16_t message_id) {
  const bool sends = work.operation == Operation::kSend;
  const std::uint64_t endpoint = sends ? work.key : work.addressing.endpoint.value_or(0);
  const bool has_immediate = work.immediate && (sends || work.operation == Operation::kWrite);
  return {.opcode = opcode_of(work),
          .delivery_complete = true,
          .relative_address = !work.addressing.is_absolute,
          .header_data_valid = has_immediate,
          .som = true,
          .message_id = message_id,
          .job_id = work.addressing.job.value_or(kDefaultJob),
          .pid_on_fep = static_cast<std::uint16_t>(endpoint >> 12 & 0xFFFU),
          .resource_index = static_cast<std::uint16_t>(endpoint & 0xFFFU),
          .buffer_offset = sends ? 0 : work.remote_offset,
          .memory_key = sends ? work.tag.value_or(0) : work.key,
          .header_data = has_immediate ? *work.immediate : 0,
          .request_length = work.bytes};
}

void set_part(wire::Ses& request, std::uint32_t offset, std::uint32_t bytes) {
  request.som = offset == 0;
  request.eom = offset + bytes == request.request_length;
  request.message_offset = offset;
  if (request.som) return;
  request.payload_length = static_cast<std::uint16_t>(bytes);
  request.header_data_valid = false;
  request.header_data = 0;
}

std::uint8_t result_of(const wire::Ses& response, std::uint32_t message_bytes) {
  if (response.opcode == wire::kSesNoResponseYet) return wire::kSesReturnOk;
  if (response.return_code > wire::kSesReturnOk) return response.return_code;
  const bool is_cut_short = response.opcode == wire::kSesResponse &&
                            response.return_code == wire::kSesReturnOk &&
                            response.modified_length < message_bytes;
  return is_cut_short ? wire::kSesTooLong : wire::kSesReturnOk;
}

}  // namespace uenic::host
