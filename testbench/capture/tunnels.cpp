#include "testbench/capture/tunnels.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "tlm/wire/fields.hpp"
#include "tlm/wire/ip_layer.hpp"
#include "tlm/wire/parse.hpp"

namespace uenic::testbench {
namespace {

constexpr std::uint16_t kBridgedEthernet = 0x6558;
constexpr std::uint16_t kTimestampHeader = 0xD28B;  // Arista's

/// What lies from `begin` on: a whole frame, or a packet of that EtherType.
struct Passenger {
  std::size_t begin;
  std::uint16_t type = kBridgedEthernet;
};

/// A tunnel's header. What the capture lacks of it reads as 0.
struct TunnelHeader {
  wire::ConstBytes frame;
  std::size_t begin;

  [[nodiscard]] std::uint16_t word(std::size_t at) const {
    return begin + at + 2 <= frame.size() ? wire::load16(frame, begin + at) : std::uint16_t{0};
  }
};

std::optional<Passenger> in_gre(TunnelHeader gre) {
  constexpr unsigned kChecksumKeyAndSequence = 0xB000;
  constexpr unsigned kSequence = 0x1000;
  constexpr unsigned kRoutingOrVersion = 0x4007;
  const unsigned flags = gre.word(0);
  if ((flags & kRoutingOrVersion) != 0) return std::nullopt;
  const auto options = static_cast<std::size_t>(std::popcount(flags & kChecksumKeyAndSequence));
  const TunnelHeader next{gre.frame, gre.begin + 4 + 4 * options};
  const std::uint16_t type = gre.word(2);
  // ERSPAN I has no sequence number and no header of its own, and II has both.
  if (type == 0x88BE) return Passenger{next.begin + ((flags & kSequence) != 0 ? 8 : 0)};
  if (type != 0x22EB) return Passenger{next.begin, type};

  // ERSPAN III may have a platform's header, and carries a frame or an IP packet.
  const TunnelHeader inner{gre.frame, next.begin + ((next.word(10) & 1) != 0 ? 20 : 12)};
  const unsigned frame_type = next.word(10) >> 10 & 0x1FU;
  if (frame_type == 0) return Passenger{inner.begin};
  if (frame_type != 2) return std::nullopt;
  return Passenger{inner.begin,
                   inner.word(0) >> 12 == 6 ? wire::kEtherTypeIpv6 : wire::kEtherTypeIpv4};
}

std::optional<Passenger> in_udp(TunnelHeader udp) {
  constexpr std::uint16_t kVxlan = 4789;
  constexpr std::uint16_t kLinuxVxlan = 8472;
  constexpr std::uint16_t kGeneve = 6081;
  const TunnelHeader next{udp.frame, udp.begin + wire::kUdpHeaderBytes};
  const std::uint16_t port = udp.word(wire::kUdpDestinationAt);
  const bool has_network_id = (next.word(0) & 0x0800) != 0;
  if ((port == kVxlan || port == kLinuxVxlan) && has_network_id) return Passenger{next.begin + 8};
  if (port != kGeneve || next.word(0) >> 14 != 0) return std::nullopt;
  return Passenger{next.begin + 8 + 4 * static_cast<std::size_t>(next.word(0) >> 8), next.word(2)};
}

std::optional<Passenger> in_ip(const wire::WireConfig& config, wire::ConstBytes frame,
                               const wire::IpLayout& ip) {
  const TunnelHeader next{frame, ip.payload};
  if (ip.protocol == config.ip_protocol) return std::nullopt;
  if (ip.protocol == 4) return Passenger{ip.payload, wire::kEtherTypeIpv4};
  if (ip.protocol == 41) return Passenger{ip.payload, wire::kEtherTypeIpv6};
  if (ip.protocol == 47) return in_gre(next);
  const bool is_ours = next.word(2) == config.udp_port || next.word(2) == config.npm_port;
  return ip.protocol == wire::kProtocolUdp && !is_ours ? in_udp(next) : std::nullopt;
}

/// The header stands where a VLAN tag would, and the frame's own EtherType ends it.
std::optional<Passenger> behind_timestamp(wire::ConstBytes frame) {
  const TunnelHeader stamp{frame, wire::kEtherTypeAt};
  const unsigned format = stamp.word(4) >> 4 & 0xFU;  // 1 for 64 bits, 2 for 48
  if (stamp.word(0) != kTimestampHeader || stamp.word(2) != 1 || (format != 1 && format != 2)) {
    return std::nullopt;
  }
  const std::size_t type_at = format == 1 ? 14 : 12;
  return Passenger{stamp.begin + type_at + 2, stamp.word(type_at)};
}

}  // namespace

std::optional<wire::IpLayout> as_first_fragment(wire::ConstBytes frame, wire::IpLayout ip) {
  constexpr std::uint8_t kIpv6Fragment = 44;
  const TunnelHeader header{frame, ip.is_v6 ? ip.payload : ip.begin};
  if (ip.is_v6) {
    if (ip.protocol != kIpv6Fragment || (header.word(2) & 0xFFF9) != 1) return std::nullopt;
    ip.protocol = static_cast<std::uint8_t>(header.word(0) >> 8);
    ip.payload += 8;
  } else {
    if ((header.word(6) & 0x3FFF) != 0x2000) return std::nullopt;
    ip.protocol = static_cast<std::uint8_t>(header.word(8));
  }
  return ip;
}

bool unwrap(const wire::WireConfig& config, CapturedFrame& frame,
            std::vector<std::uint8_t>& storage) {
  std::size_t end = frame.wire_length;
  bool is_fragment = false;
  std::optional<Passenger> passenger = behind_timestamp(frame.bytes);
  if (!passenger) {
    wire::EthernetHeader ethernet;
    wire::IpHeader ip;
    const std::optional<wire::IpLayout> layout = wire::read_ip_layer(frame.bytes, ethernet, ip);
    if (!layout) return false;
    const std::optional<wire::IpLayout> fragment = as_first_fragment(frame.bytes, *layout);
    is_fragment = fragment.has_value();
    passenger = in_ip(config, frame.bytes, fragment.value_or(*layout));
    if (!passenger) return false;
    const bool is_ip =
        passenger->type == wire::kEtherTypeIpv4 || passenger->type == wire::kEtherTypeIpv6;
    if (!is_ip && passenger->type != kBridgedEthernet) return false;
    end = std::min(end, layout->end);
  }
  const std::size_t captured_end = std::min(end, frame.bytes.size());
  if (passenger->begin >= captured_end) return false;

  const wire::ConstBytes inner =
      frame.bytes.subspan(passenger->begin, captured_end - passenger->begin);
  frame.wire_length = end - passenger->begin;
  if (passenger->type == kBridgedEthernet) {
    frame.bytes = inner;
  } else {
    std::vector<std::uint8_t> copy(wire::kEthernetHeaderBytes + inner.size());
    std::ranges::copy(frame.bytes.first(wire::kEtherTypeAt), copy.begin());
    wire::store<2>(copy, wire::kEtherTypeAt, passenger->type);
    std::ranges::copy(inner, copy.begin() + wire::kEthernetHeaderBytes);
    frame.bytes = storage = std::move(copy);
    frame.wire_length += wire::kEthernetHeaderBytes;
  }
  if (is_fragment) {
    frame.wire_length =
        std::max<std::size_t>(frame.wire_length, wire::parse_frame(frame.bytes, config).ip_end);
  }
  return true;
}

}  // namespace uenic::testbench
