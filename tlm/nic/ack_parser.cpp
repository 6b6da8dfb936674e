#include "tlm/nic/ack_parser.hpp"

#include "tlm/wire/parse.hpp"

namespace uenic::nic {
namespace {

FrameVerdict verdict_of(const wire::ParsedFrame& frame) {
  switch (frame.status) {
    case wire::FrameStatus::kOk:
      if (frame.pds.is_ack()) return FrameVerdict::kAck;
      return frame.pds.is_nack() ? FrameVerdict::kNack : FrameVerdict::kOther;
    case wire::FrameStatus::kCutFrame:
      return FrameVerdict::kCutFrame;
    case wire::FrameStatus::kShortHeader:
      return FrameVerdict::kShortHeader;
    case wire::FrameStatus::kBadType:
      return FrameVerdict::kBadType;
    case wire::FrameStatus::kEncrypted:
      return FrameVerdict::kEncrypted;
    default:
      return FrameVerdict::kOther;
  }
}

/// Calls copy(field, header's field) for each pair, so that one list serves both directions.
template <typename Fields, typename Pds, typename Copy>
void pair_up(Fields& fields, Pds& pds, bool is_nack, Copy copy) {
  copy(fields.pds_type, pds.type);
  copy(fields.next_hdr, pds.next_hdr);
  copy(fields.flags, pds.flags);
  copy(fields.ack_psn_offset, pds.ack_psn_offset);
  copy(fields.nack_code, pds.nack_code);
  copy(fields.vendor_code, pds.vendor_code);
  copy(fields.psn, is_nack ? pds.nack_psn : pds.cack_psn);
  copy(fields.spdcid, pds.spdcid);
  copy(fields.dpdcid, pds.dpdcid);
  copy(fields.nack_payload, pds.payload);
  copy(fields.cc_type, pds.cc_type);
  copy(fields.mpr, pds.mpr);
  copy(fields.sack_psn_offset, pds.sack_psn_offset);
  copy(fields.sack_bitmap, pds.sack_bitmap);
  copy(fields.service_time, pds.service_time);
  copy(fields.restore_cwnd, pds.restore_cwnd);
  copy(fields.rcv_cwnd_pend, pds.rcv_cwnd_pend);
  copy(fields.rcvd_bytes, pds.rcvd_bytes);
  copy(fields.ooo_count, pds.ooo_count);
  copy(fields.ext_version, pds.ext_version);
  copy(fields.echo_valid, pds.echo_valid);
  copy(fields.ce_count, pds.ce_count);
  copy(fields.pkt_count, pds.pkt_count);
  copy(fields.rtt_echo, pds.rtt_echo);
}

}  // namespace

AckFields parse_ack(const Frame& frame, const Config& config) {
  if (frame.bad_fcs) return {.verdict = FrameVerdict::kBadFcs};
  const wire::ParsedFrame parsed = wire::parse_frame(
      frame.bytes, {.udp_port = config.udp_port, .ip_protocol = config.ip_protocol});
  AckFields fields{.verdict = verdict_of(parsed)};
  if (fields.verdict == FrameVerdict::kAck || fields.verdict == FrameVerdict::kNack) {
    pair_up(fields, parsed.pds, parsed.pds.is_nack(),
            []<typename To>(To& to, const auto& from) { to = static_cast<To>(from); });
  }
  return fields;
}

wire::Pds pds_of(const AckFields& fields) {
  wire::Pds pds;
  pair_up(fields, pds, fields.verdict == FrameVerdict::kNack,
          []<typename To>(const auto& from, To& to) { to = static_cast<To>(from); });
  return pds;
}

}  // namespace uenic::nic
