#include "tlm/wire/build.hpp"

#include <algorithm>
#include <stdexcept>

#include "tlm/wire/checksum.hpp"
#include "tlm/wire/fields.hpp"
#include "tlm/wire/ip_layer.hpp"

namespace uenic::wire {

std::vector<std::uint8_t> build_frame(const Packet& packet, ConstBytes payload,
                                      const WireConfig& config) {
  const Pds& pds = packet.pds;
  const std::size_t pds_bytes = pds_header_bytes(pds.type);
  if (pds_bytes == 0) throw std::invalid_argument("only PDS types 2 to 14 can be built");
  const bool is_udp = packet.encapsulation == Encapsulation::kUdp;
  const std::size_t pds_begin = is_udp ? kUdpHeaderBytes : kEntropyHeaderBytes;
  const std::size_t ses_bytes = pds.is_control() ? 0 : ses_header_bytes(pds.next_hdr);
  const std::size_t payload_begin = pds_begin + pds_bytes + ses_bytes;
  const IpLayout ip =
      plan_ip_layer(packet.ethernet, packet.ip, is_udp ? kProtocolUdp : config.ip_protocol,
                    payload_begin + payload.size() + (config.crc ? kCrcBytes : 0));

  std::vector<std::uint8_t> frame(ip.end);
  write_ip_layer(packet.ethernet, packet.ip, ip, frame);
  const Bytes transport = Bytes(frame).subspan(ip.payload);
  store<2>(transport, 0, packet.entropy);
  if (is_udp) {
    store<2>(transport, 2, config.udp_port);
    store<2>(transport, 4, transport.size());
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
