#include "tlm/wire/build.hpp"

#include <algorithm>
#include <stdexcept>

#include "tlm/wire/checksum.hpp"
#include "tlm/wire/fields.hpp"
#include "tlm/wire/ip_layer.hpp"

namespace uenic::wire {
namespace {

std::size_t bytes_before_pds(const Packet& packet) {
  return packet.encapsulation == Encapsulation::kUdp ? kUdpHeaderBytes : kEntropyHeaderBytes;
}

}  // namespace

std::size_t transport_header_bytes(const Packet& packet) {
  const Pds& pds = packet.pds;
  return bytes_before_pds(packet) + pds_header_bytes(pds.type) +
         (pds.is_control() ? 0 : ses_header_bytes(pds.next_hdr));
}

std::vector<std::uint8_t> build_frame(const Packet& packet, ConstBytes payload,
                                      const WireConfig& config) {
  const Pds& pds = packet.pds;
  const std::size_t pds_bytes = pds_header_bytes(pds.type);
  if (pds_bytes == 0) throw std::invalid_argument("only PDS types 2 to 14 can be built");
  const bool is_udp = packet.encapsulation == Encapsulation::kUdp;
  const std::size_t pds_begin = bytes_before_pds(packet);
  const std::size_t payload_begin = transport_header_bytes(packet);
  const std::size_t ses_bytes = payload_begin - pds_begin - pds_bytes;
  const IpLayout ip =
      plan_ip_layer(packet.ethernet, packet.ip, is_udp ? kProtocolUdp : config.ip_protocol,
                    payload_begin + payload.size() + (config.crc ? kCrcBytes : 0));

  std::vector<std::uint8_t> frame(ip.end);
  write_ip_layer(packet.ethernet, packet.ip, ip, frame);
  const Bytes transport = Bytes(frame).subspan(ip.payload);
  if (is_udp) {
    write_udp(packet.entropy, config.udp_port, transport);
  } else {
    store<2>(transport, 0, packet.entropy);
  }
  write_pds(pds, transport.subspan(pds_begin, pds_bytes));
  if (ses_bytes != 0) {
    write_ses(pds.next_hdr, packet.ses, transport.subspan(pds_begin + pds_bytes, ses_bytes));
  }
  std::ranges::copy(payload, transport.subspan(payload_begin).begin());
  if (config.crc) {
    const std::size_t trailer = ip.end - kCrcBytes;
    const ConstBytes covered = ConstBytes(frame).first(trailer).subspan(ip.source_address());
    store<kCrcBytes>(frame, trailer, crc32c(covered));
  }
  return frame;
}

std::vector<std::uint8_t> build_npm_frame(const Packet& packet, ConstBytes report,
                                          const WireConfig& config) {
  const IpLayout ip =
      plan_ip_layer(packet.ethernet, packet.ip, kProtocolUdp, kUdpHeaderBytes + report.size());
  std::vector<std::uint8_t> frame(ip.end);
  write_ip_layer(packet.ethernet, packet.ip, ip, frame);
  write_udp(config.npm_port, config.npm_port, Bytes(frame).subspan(ip.payload));
  std::ranges::copy(report, &frame[ip.payload + kUdpHeaderBytes]);
  return frame;
}

void trim_frame(std::vector<std::uint8_t>& frame, std::uint8_t dscp, std::size_t keep_bytes) {
  EthernetHeader ethernet;
  IpHeader ip;
  std::optional<IpLayout> layout = read_ip_layer(frame, ethernet, ip);
  if (!layout || layout->payload > layout->end || layout->end > frame.size()) {
    throw std::invalid_argument("only a whole IP packet can be trimmed");
  }
  layout->end = layout->payload + std::min(keep_bytes, layout->end - layout->payload);
  frame.resize(layout->end);
  ip.dscp = dscp;
  rewrite_ip_header(ip, *layout, frame);
}

}  // namespace uenic::wire
