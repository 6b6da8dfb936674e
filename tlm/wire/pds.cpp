#include "tlm/wire/pds.hpp"

#include "tlm/wire/fields.hpp"

namespace uenic::wire {
namespace {

void map_connection(auto header, auto& pds) {
  Field<8, 16>::map(header, pds.spdcid);
  if (pds.syn()) {
    Field<10, 4, 4>::map(header, pds.pdc_info);
    Field<10, 12>::map(header, pds.psn_offset);
  } else {
    Field<10, 16>::map(header, pds.dpdcid);
  }
}

void map_request(auto header, auto& pds) {
  Field<2, 16>::map(header, pds.clear_psn_offset);
  Field<4, 32>::map(header, pds.psn);
  map_connection(header, pds);
  if (pds.is_cc_request()) Field<12, 32>::map(header, pds.req_cc_state);
}

void map_ack(auto header, auto& pds) {
  Field<2, 16>::map(header, pds.ack_psn_offset);
  Field<4, 32>::map(header, pds.cack_psn);
  map_connection(header, pds);
  if (!pds.has_sack()) return;

  Field<12, 4, 4>::map(header, pds.cc_type);
  Field<13, 8>::map(header, pds.mpr);
  Field<14, 16>::map(header, pds.sack_psn_offset);
  Field<16, 64>::map(header, pds.sack_bitmap);
  Field<24, 16>::map(header, pds.service_time);
  Field<26, 1, 7>::map(header, pds.restore_cwnd);
  Field<26, 7>::map(header, pds.rcv_cwnd_pend);
  Field<27, 24>::map(header, pds.rcvd_bytes);
  Field<30, 16>::map(header, pds.ooo_count);
  if (pds.type != PdsType::kAckCcx) return;

  Field<32, 4, 4>::map(header, pds.ext_version);
  Field<32, 1>::map(header, pds.echo_valid);
  Field<33, 8>::map(header, pds.ce_count);
  Field<34, 8>::map(header, pds.pkt_count);
  Field<36, 32>::map(header, pds.rtt_echo);
}

void map_nack(auto header, auto& pds) {
  Field<2, 8>::map(header, pds.nack_code);
  Field<3, 8>::map(header, pds.vendor_code);
  Field<4, 32>::map(header, pds.nack_psn);
  map_connection(header, pds);
  Field<12, 32>::map(header, pds.payload);
  if (pds.type == PdsType::kNackCcx) Field<16, 4, 4>::map(header, pds.cc_type);
}

void map_control(auto header, auto& pds) {
  Field<2, 16>::map(header, pds.probe_opaque);
  Field<4, 32>::map(header, pds.psn);
  map_connection(header, pds);
  Field<12, 32>::map(header, pds.payload);
}

void map_pds(auto header, auto& pds) {
  Field<0, 5, 3>::map(header, pds.type);
  Field<0, 4, 7>::map(header, pds.next_hdr);
  Field<1, 7>::map(header, pds.flags);
  if (pds.is_request()) map_request(header, pds);
  if (pds.is_ack()) map_ack(header, pds);
  if (pds.is_nack()) map_nack(header, pds);
  if (pds.is_control()) map_control(header, pds);
  if (pds.is_rudi()) Field<4, 32>::map(header, pds.pkt_id);
}

}  // namespace

std::size_t pds_header_bytes(PdsType type) {
  switch (type) {
    case PdsType::kUudRequest:
      return 4;
    case PdsType::kRudiRequest:
    case PdsType::kRudiResponse:
      return 8;
    case PdsType::kRudRequest:
    case PdsType::kRodRequest:
    case PdsType::kAck:
      return 12;
    case PdsType::kRudCcRequest:
    case PdsType::kRodCcRequest:
    case PdsType::kNack:
    case PdsType::kControl:
      return 16;
    case PdsType::kAckCc:
    case PdsType::kNackCcx:
      return 32;
    case PdsType::kAckCcx:
      return 40;
    default:
      return 0;
  }
}

Pds read_pds(std::span<const std::uint8_t> header) {
  Pds pds;
  map_pds(header, pds);
  return pds;
}

void write_pds(const Pds& pds, std::span<std::uint8_t> header) { map_pds(header, pds); }

}  // namespace uenic::wire
