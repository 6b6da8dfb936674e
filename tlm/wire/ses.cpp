#include "tlm/wire/ses.hpp"

#include "tlm/wire/fields.hpp"

namespace uenic::wire {
namespace {

constexpr std::size_t kJobIdAt = 5;
using JobId = Field<kJobIdAt, 24>;

void map_first_word(std::uint8_t next_hdr, auto header, auto& ses) {
  Field<0, 6>::map(header, ses.opcode);
  Field<1, 2, 6>::map(header, ses.version);
  Field<2, 16>::map(header, ses.message_id);
  if (next_hdr == kNextHdrRequest) {
    Field<1, 1, 5>::map(header, ses.delivery_complete);
    Field<1, 1, 4>::map(header, ses.initiator_error);
    Field<1, 1, 3>::map(header, ses.relative_address);
    Field<1, 1, 2>::map(header, ses.header_data_valid);
    Field<1, 1, 1>::map(header, ses.eom);
    Field<1, 1, 0>::map(header, ses.som);
  } else {
    Field<0, 2, 6>::map(header, ses.list);
    Field<1, 6>::map(header, ses.return_code);
  }
}

void map_ses_request(auto header, auto& ses) {
  Field<4, 8>::map(header, ses.ri_generation);
  Field<8, kSesIndexBits>::map(header, ses.pid_on_fep);
  Field<10, kSesIndexBits>::map(header, ses.resource_index);
  Field<12, 64>::map(header, ses.buffer_offset);
  Field<20, 32>::map(header, ses.initiator);
  Field<24, 64>::map(header, ses.memory_key);
  if (ses.som) {
    Field<32, 64>::map(header, ses.header_data);
  } else {
    Field<34, 14>::map(header, ses.payload_length);
    Field<36, 32>::map(header, ses.message_offset);
  }
  Field<40, 32>::map(header, ses.request_length);
}

void map_response(auto header, auto& ses) {
  Field<4, 8>::map(header, ses.ri_generation);
  Field<8, 32>::map(header, ses.modified_length);
}

void map_response_with_data(auto header, auto& ses) {
  Field<8, 16>::map(header, ses.read_request_message_id);
  Field<10, 14>::map(header, ses.payload_length);
  Field<12, 32>::map(header, ses.modified_length);
  Field<16, 32>::map(header, ses.message_offset);
}

void map_ses(std::uint8_t next_hdr, auto header, auto& ses) {
  map_first_word(next_hdr, header, ses);
  if (header.size() < ses_header_bytes(next_hdr)) return;
  JobId::map(header, ses.job_id);
  if (next_hdr == kNextHdrRequest) map_ses_request(header, ses);
  if (next_hdr == kNextHdrResponse) map_response(header, ses);
  if (next_hdr == kNextHdrResponseWithData) map_response_with_data(header, ses);
}

}  // namespace

std::size_t ses_header_bytes(std::uint8_t next_hdr) {
  switch (next_hdr) {
    case kNextHdrRequest:
      return 44;
    case kNextHdrResponse:
      return 12;
    case kNextHdrResponseWithData:
      return 20;
    default:
      return 0;
  }
}

Ses read_ses(std::uint8_t next_hdr, std::span<const std::uint8_t> bytes) {
  Ses ses;
  map_ses(next_hdr, bytes, ses);
  return ses;
}

std::uint32_t job_id_in(std::span<const std::uint8_t> header) {
  std::uint32_t job_id = 0;
  if (header.size() >= kJobIdAt + JobId::kSize) JobId::map(header, job_id);
  return job_id;
}

void write_ses(std::uint8_t next_hdr, const Ses& ses, std::span<std::uint8_t> header) {
  map_ses(next_hdr, header, ses);
}

}  // namespace uenic::wire
