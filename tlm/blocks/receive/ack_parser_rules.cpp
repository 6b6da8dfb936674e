#include "tlm/blocks/receive/ack_parser_rules.hpp"

#include "tlm/blocks/routes.hpp"
#include "tlm/wire/ip_layer.hpp"
#include "tlm/wire/npm.hpp"
#include "tlm/wire/parse.hpp"

namespace uenic::model {
namespace {

/// npm_receiver keeps no more of a frame.
constexpr std::uint32_t kMaxNpmFrameBytes = 1024;

FrameVerdict verdict_of(wire::FrameStatus status) {
  switch (status) {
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

FrameVerdict verdict_of(wire::Damage damage) {
  if (damage == wire::Damage::kChecksum) return FrameVerdict::kBadChecksum;
  return damage == wire::Damage::kLength ? FrameVerdict::kBadLength : FrameVerdict::kBadCrc;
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

RequestKind kind_of_control(std::uint8_t ctl_type) {
  switch (ctl_type) {
    case wire::kCtlNoOp:
    case wire::kCtlNegotiation:
      return RequestKind::kNoOp;
    case wire::kCtlAckRequest:
      return RequestKind::kQuery;
    case wire::kCtlClear:
      return RequestKind::kClear;
    case wire::kCtlClose:
      return RequestKind::kClose;
    case wire::kCtlCloseRequest:
      return RequestKind::kCloseRequest;
    case wire::kCtlProbe:
      return RequestKind::kProbe;
    case wire::kCtlClearRequest:
    case wire::kCtlCredit:
    case wire::kCtlCreditRequest:
      return RequestKind::kNotice;
    default:
      return RequestKind::kUnassigned;
  }
}

RequestKind kind_of(const wire::Packet& packet, const Config& config) {
  const wire::Pds& pds = packet.pds;
  if (pds.is_request()) {
    if (packet.ip.dscp == config.dscp_trimmed) return RequestKind::kTrimmed;
    return packet.ip.dscp == config.dscp_trimmed_last_hop ? RequestKind::kTrimmedLastHop
                                                          : RequestKind::kData;
  }
  if (pds.is_control()) return kind_of_control(pds.next_hdr);
  return pds.type == wire::PdsType::kRudiRequest ? RequestKind::kRudi : RequestKind::kNone;
}

// Field by field: the copy of a struct that was just built waits for all its stores.
void read_request(const wire::Packet& packet, std::uint32_t ip_end, const Config& config,
                  RequestFields& request) {
  request.kind = kind_of(packet, config);
  if (request.kind == RequestKind::kNone) return;
  const wire::Pds& pds = packet.pds;
  const bool is_control = pds.is_control();
  request.route = route_back(packet);
  request.marked = packet.ip.ecn == wire::kEcnCongestion;
  request.bytes = static_cast<std::uint16_t>(ip_end - ip_layer_bytes(packet.ethernet, packet.ip));
  request.in_order = pds.is_ordered();
  request.retx = pds.retx();
  request.ack_request = pds.ack_request();
  request.syn = pds.syn();
  request.clear_offset =
      is_control ? pds.probe_opaque : static_cast<std::uint16_t>(pds.clear_psn_offset);
  request.psn = pds.is_rudi() ? pds.pkt_id : pds.psn;
  request.spdcid = pds.spdcid;
  request.dpdcid = pds.syn() ? pds.psn_offset : pds.dpdcid;
  request.has_stamp = pds.is_cc_request();
  request.stamp_ns = is_control ? pds.payload : pds.req_cc_state;
  request.is_response = pds.is_request() && wire::carries_read_data(pds.next_hdr);
  if (request.kind == RequestKind::kData) request.message_id = packet.ses.message_id;
  if (request.kind == RequestKind::kQuery) request.message_id = pds.queried_message_id();
}

void read_packet(const wire::Packet& packet, std::uint32_t ip_end, const Config& config,
                 Parsed& parsed) {
  const wire::Pds& pds = packet.pds;
  AckFields& fields = parsed.fields;
  if (!pds.is_request() && wire_config_of(config).means_trimmed(packet.ip.dscp)) {
    fields.verdict = FrameVerdict::kTrimmed;
  } else if (pds.is_ack() || pds.is_nack()) {
    fields.verdict = pds.is_ack() ? FrameVerdict::kAck : FrameVerdict::kNack;
    pair_up(fields, pds, pds.is_nack(),
            []<typename To>(To& to, const auto& from) { to = static_cast<To>(from); });
    fields.entropy = packet.entropy;
    fields.source = address_of(packet.ip.src);
    fields.defers = pds.is_ack() && pds.next_hdr == wire::kNextHdrResponse &&
                    packet.ses.opcode == wire::kSesNoResponseYet;
  } else {
    read_request(packet, ip_end, config, parsed.request);
    if (!(pds.is_request() || pds.is_control()) || pds.syn()) return;
    fields.verdict = FrameVerdict::kRequest;
    fields.pds_type = static_cast<std::uint8_t>(pds.type);
    fields.next_hdr = pds.next_hdr;
    fields.spdcid = pds.spdcid;
    fields.dpdcid = pds.dpdcid;
    fields.source = address_of(packet.ip.src);
  }
}

void read_report(std::span<const std::uint8_t> report, std::uint32_t ip_end, Parsed& parsed) {
  parsed.is_npm = true;
  if (ip_end <= kMaxNpmFrameBytes) parsed.report = wire::parse_npm(report);
}

}  // namespace

void parse(const Frame& frame, const Config& config, Parsed& parsed) {
  const wire::Descriptor* const descriptor = frame.descriptor;
  if (descriptor != nullptr ? descriptor->bad_fcs : frame.bad_fcs) {
    parsed.fields.verdict = FrameVerdict::kBadFcs;
  } else if (descriptor != nullptr && descriptor->is_npm) {
    read_report(descriptor->payload, descriptor->frame_bytes, parsed);
  } else if (descriptor != nullptr) {
    read_packet(descriptor->headers, descriptor->frame_bytes, config, parsed);
  } else {
    const wire::ParsedFrame read = wire::parse_frame(frame.bytes, wire_config_of(config));
    parsed.fields.verdict = verdict_of(read.status);
    if (read.damage != wire::Damage::kNone) {
      parsed.fields.verdict = verdict_of(read.damage);
      return;
    }
    if (read.status == wire::FrameStatus::kOk) read_packet(read, read.ip_end, config, parsed);
    if (read.is_npm) read_report(read.payload, read.ip_end, parsed);
  }
}

wire::Pds pds_of(const AckFields& fields) {
  wire::Pds pds;
  pair_up(fields, pds, fields.verdict == FrameVerdict::kNack,
          []<typename To>(const auto& from, To& to) { to = static_cast<To>(from); });
  return pds;
}

}  // namespace uenic::model
