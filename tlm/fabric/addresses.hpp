#pragma once

#include <array>
#include <boost/endian/conversion.hpp>
#include <cstdint>

#include "tlm/wire/packet.hpp"

// Host N is 10.0.0.0 + N + 1; switch N is 10.128.0.0 + N + 1. A MAC address is 02:00 and the IP's.
namespace uenic::fabric {

inline constexpr std::uint32_t kFirstHostAddress = 0x0A000001;
inline constexpr std::uint32_t kFirstSwitchAddress = 0x0A800001;

inline wire::IpAddress ipv4_of(std::uint32_t number) {
  std::array<std::uint8_t, 4> bytes{};
  boost::endian::store_big_u32(bytes.data(), number);
  return wire::IpAddress::v4(bytes);
}

inline wire::IpAddress host_address(std::uint32_t host) {
  return ipv4_of(kFirstHostAddress + host);
}

/// Any other address gives a number beyond the last host.
inline std::uint32_t host_of(const wire::IpAddress& address) {
  if (address.is_v6()) return ~std::uint32_t{0};
  return boost::endian::load_big_u32(address.bytes().data()) - kFirstHostAddress;
}

inline wire::MacAddress mac_of(const wire::IpAddress& address) {
  const auto bytes = address.bytes();
  return {2, 0, bytes[0], bytes[1], bytes[2], bytes[3]};
}

}  // namespace uenic::fabric
