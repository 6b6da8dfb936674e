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

/// Reads what follows a whole PDS header, which ends at `pds_end`.
void read_body(ConstBytes captured, const IpLayout& ip, std::size_t pds_end, bool has_crc,
               ParsedFrame& frame) {
  const std::size_t body_end = ip.end - (has_crc ? kCrcBytes : 0);
  if (has_crc && ip.end <= captured.size()) {
    frame.crc_ok =
        body_end >= pds_end && load<kCrcBytes>(captured, body_end) ==
                                   crc32c(between(captured, ip.source_address(), body_end));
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
  const std::uint16_t port = load16(transport, 2);
  std::size_t pds_begin = ip->payload;
  if (is_udp && port == config.udp_port) {
    pds_begin += kUdpHeaderBytes;
  } else if (ip->protocol == config.ip_protocol) {
    frame.encapsulation = Encapsulation::kNative;
    pds_begin += kEntropyHeaderBytes;
  } else if (is_udp && port == config.npm_port) {
    frame.is_npm = true;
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
  if (!frame.trimmed) {
    read_body(captured, *ip, pds_begin + pds_header_bytes(frame.pds.type), config.crc, frame);
  }
  return frame;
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
