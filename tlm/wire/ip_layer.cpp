#include "tlm/wire/ip_layer.hpp"

#include <algorithm>
#include <stdexcept>

#include "tlm/wire/checksum.hpp"
#include "tlm/wire/fields.hpp"

namespace uenic::wire {
namespace {

constexpr std::size_t kMacBytes = 6;
constexpr std::size_t kIpv4FragmentAt = 6;
constexpr std::size_t kIpv4ProtocolAt = 9;
constexpr std::size_t kMaxIpLength = 0xFFFF;

constexpr std::uint16_t kIpv4DontFragment = 0x4000;
constexpr std::uint16_t kIpv4FragmentMask = 0x3FFF;  // "more fragments" and the offset

constexpr std::uint8_t kIpv6HopByHop = 0;
constexpr std::uint8_t kIpv6Routing = 43;
constexpr std::uint8_t kIpv6DestinationOptions = 60;
constexpr std::uint8_t kIpv6Mobility = 135;
constexpr std::uint8_t kIpv6PadN = 1;

bool is_tpid(std::uint16_t type) { return type == kTpidCustomer || type == kTpidService; }

bool is_ipv6_extension(std::uint8_t protocol) {
  return protocol == kIpv6HopByHop || protocol == kIpv6Routing ||
         protocol == kIpv6DestinationOptions || protocol == kIpv6Mobility;
}

/// IPv6 leaves its fixed header out of its length.
std::size_t length_field(const IpLayout& layout) {
  return layout.end - layout.begin - (layout.is_v6 ? kIpv6Bytes : 0);
}

std::optional<IpLayout> read_ipv4(ConstBytes frame, std::size_t begin, IpHeader& ip) {
  const ConstBytes header = frame.subspan(begin);
  if (header.size() < kIpv4Bytes || header[0] >> 4 != 4) return std::nullopt;
  const std::size_t header_bytes = std::size_t{4} * (header[0] & 0x0FU);
  if (header_bytes < kIpv4Bytes) return std::nullopt;

  Field<kIpv4TrafficClassAt, 6, 2>::map(header, ip.dscp);
  Field<kIpv4TrafficClassAt, 2>::map(header, ip.ecn);
  ip.ttl = header[kIpv4TtlAt];
  ip.src = IpAddress::v4(header.subspan<12, 4>());
  ip.dst = IpAddress::v4(header.subspan<16, 4>());
  ip.option_bytes = static_cast<std::uint32_t>(header_bytes - kIpv4Bytes);

  IpLayout layout{.begin = begin,
                  .payload = begin + header_bytes,
                  .end = begin + load16(header, kIpv4LengthAt)};
  if ((load16(header, kIpv4FragmentAt) & kIpv4FragmentMask) == 0)
    layout.protocol = header[kIpv4ProtocolAt];
  return layout;
}

std::optional<IpLayout> read_ipv6(ConstBytes frame, std::size_t begin, IpHeader& ip) {
  const ConstBytes header = frame.subspan(begin);
  if (header.size() < kIpv6Bytes || header[0] >> 4 != 6) return std::nullopt;

  Field<0, 6, 6>::map(header, ip.dscp);
  Field<1, 2, 4>::map(header, ip.ecn);
  ip.ttl = header[kIpv6HopLimitAt];
  ip.src = IpAddress::v6(header.subspan<8, 16>());
  ip.dst = IpAddress::v6(header.subspan<24, 16>());

  std::uint8_t protocol = header[kIpv6NextHeaderAt];
  std::size_t header_bytes = kIpv6Bytes;
  while (is_ipv6_extension(protocol) && header_bytes + 2 <= header.size()) {
    protocol = header[header_bytes];
    header_bytes += 8 * (std::size_t{header[header_bytes + 1]} + 1);
  }
  ip.option_bytes = static_cast<std::uint32_t>(header_bytes - kIpv6Bytes);

  IpLayout layout{.is_v6 = true,
                  .begin = begin,
                  .payload = begin + header_bytes,
                  .end = begin + kIpv6Bytes + load16(header, kIpv6LengthAt)};
  if (!is_ipv6_extension(protocol)) layout.protocol = protocol;
  return layout;
}

void write_ipv4(const IpHeader& ip, std::uint8_t protocol, Bytes header) {
  header[0] = static_cast<std::uint8_t>(0x40 | header.size() / 4);
  store<2>(header, kIpv4FragmentAt, kIpv4DontFragment);
  header[kIpv4TtlAt] = ip.ttl;
  header[kIpv4ProtocolAt] = protocol;
  // Any options stay zero, which is "end of options".
}

void write_ipv6(const IpHeader& ip, std::uint8_t protocol, Bytes header) {
  const Bytes options = header.subspan(kIpv6Bytes);
  header[0] = 0x60;
  header[kIpv6NextHeaderAt] = options.empty() ? protocol : kIpv6DestinationOptions;
  header[kIpv6HopLimitAt] = ip.ttl;
  if (options.empty()) return;

  options[0] = protocol;
  options[1] = static_cast<std::uint8_t>(options.size() / 8 - 1);
  for (Bytes rest = options.subspan(2); !rest.empty(); rest = rest.subspan(2U + rest[1])) {
    rest[0] = kIpv6PadN;
    rest[1] = static_cast<std::uint8_t>(std::min<std::size_t>(rest.size() - 2, 254));
  }
}

void require(bool holds, const char* rule) {
  if (!holds) throw std::invalid_argument(rule);
}

}  // namespace

std::size_t ip_layer_bytes(const EthernetHeader& ethernet, const IpHeader& ip) {
  return ethernet_bytes(ethernet) + (ip.src.is_v6() ? kIpv6Bytes : kIpv4Bytes) + ip.option_bytes;
}

std::optional<IpLayout> read_ip_layer(ConstBytes frame, EthernetHeader& ethernet, IpHeader& ip) {
  if (frame.size() < kEthernetHeaderBytes) return std::nullopt;
  std::copy_n(&frame[0], kMacBytes, ethernet.dst.begin());
  std::copy_n(&frame[kMacBytes], kMacBytes, ethernet.src.begin());

  std::size_t begin = kEthernetHeaderBytes;
  std::uint16_t type = load16(frame, begin - 2);
  ethernet.vlan_count = 0;
  while (is_tpid(type) && ethernet.vlan_count < ethernet.vlans.size()) {
    if (frame.size() < begin + kVlanTagBytes) return std::nullopt;
    ethernet.vlans[ethernet.vlan_count++] = {.tpid = type, .tci = load16(frame, begin)};
    type = load16(frame, begin + 2);
    begin += kVlanTagBytes;
  }
  if (type == kEtherTypeIpv4) return read_ipv4(frame, begin, ip);
  if (type == kEtherTypeIpv6) return read_ipv6(frame, begin, ip);
  return std::nullopt;
}

IpLayout plan_ip_layer(const EthernetHeader& ethernet, const IpHeader& ip, std::uint8_t protocol,
                       std::size_t payload_bytes) {
  require(ethernet.vlan_count <= ethernet.vlans.size(), "a frame has at most two VLAN tags");
  require(ip.src.is_v6() == ip.dst.is_v6(), "source and destination differ in IP version");
  IpLayout layout{.is_v6 = ip.src.is_v6(), .protocol = protocol};
  if (layout.is_v6) {
    require(ip.option_bytes % 8 == 0 && ip.option_bytes <= 2048,
            "IPv6 options take a multiple of 8 bytes, up to 2048");
  } else {
    require(ip.option_bytes % 4 == 0 && ip.option_bytes <= 40,
            "IPv4 options take a multiple of 4 bytes, up to 40");
  }
  layout.begin = ethernet_bytes(ethernet);
  layout.payload = ip_layer_bytes(ethernet, ip);
  layout.end = layout.payload + payload_bytes;
  require(length_field(layout) <= kMaxIpLength, "the payload is too long for one IP packet");
  return layout;
}

void write_ip_layer(const EthernetHeader& ethernet, const IpHeader& ip, const IpLayout& layout,
                    Bytes frame) {
  std::ranges::copy(ethernet.dst, &frame[0]);
  std::ranges::copy(ethernet.src, &frame[kMacBytes]);
  for (std::size_t tag = 0; tag < ethernet.vlan_count; ++tag) {
    const std::size_t at = kEtherTypeAt + tag * kVlanTagBytes;
    store<2>(frame, at, ethernet.vlans[tag].tpid);
    store<2>(frame, at + 2, ethernet.vlans[tag].tci);
  }
  store<2>(frame, layout.begin - 2, layout.is_v6 ? kEtherTypeIpv6 : kEtherTypeIpv4);

  const Bytes header = frame.subspan(layout.begin, layout.payload - layout.begin);
  (layout.is_v6 ? write_ipv6 : write_ipv4)(ip, layout.protocol.value(), header);
  std::uint8_t* const after_source =
      std::ranges::copy(ip.src.bytes(), &frame[layout.source_address()]).out;
  std::ranges::copy(ip.dst.bytes(), after_source);
  rewrite_ip_header(ip, layout, frame);
}

void rewrite_ip_header(const IpHeader& ip, const IpLayout& layout, Bytes frame) {
  const Bytes header = frame.subspan(layout.begin, layout.payload - layout.begin);
  const unsigned traffic_class = (ip.dscp & 0x3FU) << 2 | (ip.ecn & 0x03U);
  if (layout.is_v6) {
    store<2>(header, 0, (load16(header, 0) & 0xF00FU) | traffic_class << 4);
    store<2>(header, kIpv6LengthAt, length_field(layout));
  } else {
    store<1>(header, kIpv4TrafficClassAt, traffic_class);
    store<2>(header, kIpv4LengthAt, length_field(layout));
    store<2>(header, kIpv4ChecksumAt, 0);
    store<2>(header, kIpv4ChecksumAt, ipv4_checksum(header));
  }
}

void write_udp(std::uint16_t source_port, std::uint16_t destination_port, Bytes datagram) {
  store<2>(datagram, 0, source_port);
  store<2>(datagram, kUdpDestinationAt, destination_port);
  store<2>(datagram, kUdpLengthAt, datagram.size());
}

}  // namespace uenic::wire
