#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "tlm/wire/packet.hpp"

// Everything below the transport: Ethernet, VLAN tags, IPv4 and IPv6.
namespace uenic::wire {

inline constexpr std::uint16_t kEtherTypeIpv4 = 0x0800;
inline constexpr std::uint16_t kEtherTypeIpv6 = 0x86DD;
inline constexpr std::size_t kEthernetHeaderBytes = 14;
inline constexpr std::size_t kEtherTypeAt = 12;  ///< or the first VLAN tag
inline constexpr std::size_t kVlanTagBytes = 4;

// The fixed parts of the IP headers, and the places of the fields that others need.
inline constexpr std::size_t kIpv4Bytes = 20;
inline constexpr std::size_t kIpv4TrafficClassAt = 1;
inline constexpr std::size_t kIpv4LengthAt = 2;
inline constexpr std::size_t kIpv4TtlAt = 8;
inline constexpr std::size_t kIpv4ChecksumAt = 10;
inline constexpr std::size_t kIpv6Bytes = 40;
inline constexpr std::size_t kIpv6LengthAt = 4;
inline constexpr std::size_t kIpv6NextHeaderAt = 6;
inline constexpr std::size_t kIpv6HopLimitAt = 7;

inline constexpr std::uint8_t kProtocolUdp = 17;
inline constexpr std::size_t kUdpHeaderBytes = 8;
inline constexpr std::size_t kUdpDestinationAt = 2;
inline constexpr std::size_t kUdpLengthAt = 4;
inline constexpr std::size_t kUdpChecksumAt = 6;
inline constexpr std::size_t kEntropyHeaderBytes = 4;

/// Where an IP packet lies in its frame. `payload` and `end` are what the headers claim: either can
/// be beyond the frame, and `payload` beyond `end`.
struct IpLayout {
  bool is_v6 = false;
  std::size_t begin = 0;
  std::size_t payload = 0;  ///< after options and extension headers
  std::size_t end = 0;
  /// Nothing in an IPv4 fragment, or if the frame ends among the IPv6 extension headers.
  std::optional<std::uint8_t> protocol;

  /// The first byte of the source address, where the CRC trailer's coverage starts.
  [[nodiscard]] std::size_t source_address() const { return begin + (is_v6 ? 8 : 12); }
};

/// From the start of the frame to the IP header.
constexpr std::size_t ethernet_bytes(const EthernetHeader& ethernet) {
  return kEthernetHeaderBytes + kVlanTagBytes * ethernet.vlan_count;
}
/// From the start of the frame to the IP payload.
std::size_t ip_layer_bytes(const EthernetHeader& ethernet, const IpHeader& ip);

/// Nothing unless the frame holds the fixed part of an IP header.
std::optional<IpLayout> read_ip_layer(std::span<const std::uint8_t> frame, EthernetHeader& ethernet,
                                      IpHeader& ip);

/// Throws std::invalid_argument if no frame can hold these headers and `payload_bytes`.
IpLayout plan_ip_layer(const EthernetHeader& ethernet, const IpHeader& ip, std::uint8_t protocol,
                       std::size_t payload_bytes);

/// `frame` is zeroed, and `layout` is the plan for the same headers.
void write_ip_layer(const EthernetHeader& ethernet, const IpHeader& ip, const IpLayout& layout,
                    std::span<std::uint8_t> frame);

/// Sets DSCP and ECN, the length that `layout` gives, and the IPv4 checksum.
void rewrite_ip_header(const IpHeader& ip, const IpLayout& layout, std::span<std::uint8_t> frame);

/// The header of a whole, zeroed datagram, with no checksum.
void write_udp(std::uint16_t source_port, std::uint16_t destination_port,
               std::span<std::uint8_t> datagram);

}  // namespace uenic::wire
