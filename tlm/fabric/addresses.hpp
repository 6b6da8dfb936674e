#pragma once

#include <array>
#include <cstdint>

#include "tlm/wire/packet.hpp"

// Host N is 10.0.0.0 + N + 1; switch N is 10.128.0.0 + N + 1. A MAC address is 02:00 and the IP's.
namespace uenic::fabric {

inline constexpr std::uint32_t kFirstHostAddress = 0x0A000001;
inline constexpr std::uint32_t kFirstSwitchAddress = 0x0A800001;

inline wire::IpAddress ipv4_of(std::uint32_t number) {
  const auto byte = [number](unsigned shift) { return static_cast<std::uint8_t>(number >> shift); };
  return wire::IpAddress::v4(std::array{byte(24), byte(16), byte(8), byte(0)});
}

inline wire::IpAddress host_address(std::uint32_t host) {
  return ipv4_of(kFirstHostAddress + host);
}

/// Any other address gives a number beyond the last host.
inline std::uint32_t host_of(const wire::IpAddress& address) {
  const auto bytes = address.bytes();
  if (address.is_v6()) return ~std::uint32_t{0};
  return (std::uint32_t{bytes[0]} << 24 | std::uint32_t{bytes[1]} << 16 |
          std::uint32_t{bytes[2]} << 8 | bytes[3]) -
         kFirstHostAddress;
}

inline wire::MacAddress mac_of(const wire::IpAddress& address) {
  const auto bytes = address.bytes();
  return {2, 0, bytes[0], bytes[1], bytes[2], bytes[3]};
}

}  // namespace uenic::fabric
