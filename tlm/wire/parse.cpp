#include "tlm/wire/parse.hpp"

#include <algorithm>

#include "tlm/wire/checksum.hpp"
#include "tlm/wire/fields.hpp"
#include "tlm/wire/ip_layer.hpp"

namespace uenic::wire {
namespace {

constexpr std::size_t kPortPairBytes = 4;

/// The bytes from `begin` to `end`, as far as there are any.
ConstBytes between(ConstBytes bytes, std::size_t begin, std::size_t end) {
  end = std::min(end, bytes.size());
  return begin < end ? bytes.subspan(begin, end - begin) : ConstBytes{};
}

/// The RTL's ack_parser makes the same tests in the same order.
FrameStatus uet_status(ConstBytes captured, std::size_t wire_length, std::size_t ip_end,
                       std::size_t pds_begin) {
  const auto status_up_to = [&](std::size_t header_bytes) {
    if (ip_end < pds_begin + header_bytes) return FrameStatus::kShortHeader;
    return captured.size() < pds_begin + header_bytes ? FrameStatus::kTruncated : FrameStatus::kOk;
  };
  if (wire_length < ip_end) return FrameStatus::kCutFrame;
  if (const auto status = status_up_to(kPdsPrologueBytes); status != FrameStatus::kOk)
    return status;
  const PdsType type = pds_type_of(captured[pds_begin]);
  if (type == PdsType::kEncrypted) return FrameStatus::kEncrypted;
  const std::size_t header_bytes = pds_header_bytes(type);
  return header_bytes == 0 ? FrameStatus::kBadType : status_up_to(header_bytes);
}

/// Of a packet that was captured to its end, and has room for one after its UDP header.
std::uint32_t right_trailer(ConstBytes captured, const IpLayout& ip) {
  const std::size_t begin = ip.source_address();
  const std::size_t checksum_at = ip.payload + kUdpChecksumAt - begin;
  return trailer_of(between(captured, begin, ip.end - kCrcBytes),
                    ip.protocol == kProtocolUdp ? std::optional(checksum_at) : std::nullopt);
}

bool has_wrong_checksum(ConstBytes captured, const IpLayout& ip) {
  return !ip.is_v6 && ipv4_checksum(between(captured, ip.begin, ip.payload)) != 0;
}

// A switch that trims leaves the UDP length as it was.
Damage damage_of(ConstBytes captured, const IpLayout& ip, std::size_t pds_end, bool has_crc,
                 const ParsedFrame& frame) {
  if (has_wrong_checksum(captured, ip)) return Damage::kChecksum;
  if (frame.trimmed) return Damage::kNone;
  const bool has_ses = frame.pds.is_request() || frame.pds.is_ack();
  const std::size_t least_end =
      pds_end + (has_ses ? ses_header_bytes(frame.pds.next_hdr) : 0) + (has_crc ? kCrcBytes : 0);
  if (ip.end < least_end || (ip.protocol == kProtocolUdp &&
                             load16(captured, ip.payload + kUdpLengthAt) != ip.end - ip.payload)) {
    return Damage::kLength;
  }
  return frame.crc_ok.value_or(true) ? Damage::kNone : Damage::kCrc;
}

/// Reads what follows a whole PDS header, which ends at `pds_end`.
void read_body(ConstBytes captured, const IpLayout& ip, std::size_t pds_end, bool has_crc,
               ParsedFrame& frame) {
  const std::size_t body_end = ip.end - (has_crc ? kCrcBytes : 0);
  if (has_crc && ip.end <= captured.size()) {
    frame.crc_ok =
        body_end >= pds_end && load<kCrcBytes>(captured, body_end) == right_trailer(captured, ip);
  }

  const std::size_t ses_bytes = frame.pds.is_control() ? 0 : ses_header_bytes(frame.pds.next_hdr);
  const std::size_t payload_begin = pds_end + ses_bytes;
  const ConstBytes ses = between(captured, pds_end, std::min(payload_begin, body_end));
  if (ses.size() >= kSesFirstWordBytes) {
    frame.ses = read_ses(frame.pds.next_hdr, ses);
    frame.ses_extent = ses.size() == ses_bytes ? SesExtent::kWhole : SesExtent::kFirstWord;
  }
  if (payload_begin < body_end) {
    frame.payload_bytes = static_cast<std::uint32_t>(body_end - payload_begin);
    frame.payload = between(captured, payload_begin, body_end);
  }
}

}  // namespace

std::string_view status_name(FrameStatus status) {
  switch (status) {
    case FrameStatus::kRoce:
      return "roce";
    case FrameStatus::kOk:
      return "ok";
    case FrameStatus::kCutFrame:
      return "cut_frame";
    case FrameStatus::kShortHeader:
      return "short_header";
    case FrameStatus::kBadType:
      return "bad_type";
    case FrameStatus::kTruncated:
      return "truncated";
    case FrameStatus::kEncrypted:
      return "encrypted";
    case FrameStatus::kNotUet:
      break;
  }
  return "not_uet";
}

ParsedFrame parse_frame(ConstBytes captured, std::size_t wire_length, const WireConfig& config) {
  ParsedFrame frame;
  const std::optional<IpLayout> ip = read_ip_layer(captured, frame.ethernet, frame.ip);
  frame.has_ip = ip.has_value();
  if (!ip) return frame;
  frame.ip_end = static_cast<std::uint32_t>(ip->end);
  const ConstBytes transport = between(captured, ip->payload, ip->end);
  if (transport.size() < kPortPairBytes) return frame;

  const bool is_udp = ip->protocol == kProtocolUdp;
  const std::uint16_t port = load16(transport, kUdpDestinationAt);
  std::size_t pds_begin = ip->payload;
  if (is_udp && port == config.udp_port) {
    pds_begin += kUdpHeaderBytes;
  } else if (ip->protocol == config.ip_protocol) {
    frame.encapsulation = Encapsulation::kNative;
    pds_begin += kEntropyHeaderBytes;
  } else if (is_udp && port == config.npm_port) {
    frame.is_npm = true;
    if (has_wrong_checksum(captured, *ip)) frame.damage = Damage::kChecksum;
    if (ip->end <= captured.size()) frame.payload = between(transport, kUdpHeaderBytes, ip->end);
    frame.payload_bytes = static_cast<std::uint32_t>(frame.payload.size());
    return frame;
  } else {
    if (is_udp && port == kRoceUdpPort && transport.size() >= kUdpHeaderBytes + kBthBytes) {
      frame.status = FrameStatus::kRoce;
      frame.roce = read_roce(transport.subspan(kUdpHeaderBytes));
      if (ip->end <= captured.size()) {
        frame.crc_ok = transport.size() >= kUdpHeaderBytes + kBthBytes + kIcrcBytes &&
                       has_right_icrc(captured, *ip);
      }
    }
    return frame;
  }

  frame.entropy = load16(transport, 0);
  frame.status = uet_status(captured, wire_length, ip->end, pds_begin);
  if (frame.status != FrameStatus::kOk) return frame;
  frame.pds = read_pds(captured.subspan(pds_begin));
  frame.trimmed = config.means_trimmed(frame.ip.dscp);
  const std::size_t pds_end = pds_begin + pds_header_bytes(frame.pds.type);
  if (!frame.trimmed) read_body(captured, *ip, pds_end, config.crc, frame);
  frame.damage = damage_of(captured, *ip, pds_end, config.crc, frame);
  return frame;
}

void mend_trailer(Bytes frame, const WireConfig& config) {
  ParsedFrame parsed = parse_frame(frame, config);
  if (parsed.damage != Damage::kCrc) return;
  if (const std::optional<IpLayout> ip = read_ip_layer(frame, parsed.ethernet, parsed.ip)) {
    store<kCrcBytes>(frame, ip->end - kCrcBytes, right_trailer(frame, *ip));
  }
}

DescriptorPtr descriptor_of(ConstBytes frame, const WireConfig& config) {
  const ParsedFrame parsed = parse_frame(frame, config);
  DescriptorPtr descriptor = new_descriptor();
  descriptor->frame_bytes = static_cast<std::uint32_t>(frame.size());
  descriptor->is_npm = parsed.is_npm;
  descriptor->headers = static_cast<const Packet&>(parsed);
  descriptor->payload_bytes = static_cast<std::uint32_t>(parsed.payload.size());
  descriptor->payload.assign(parsed.payload.begin(), parsed.payload.end());
  return descriptor;
}

}  // namespace uenic::wire
