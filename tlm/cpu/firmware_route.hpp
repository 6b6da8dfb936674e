#pragma once

#include <boost/endian/conversion.hpp>

#include "firmware/connections.h"
#include "tlm/wire/packet.hpp"

namespace uenic::cpu {

/// An address as the firmware takes it.
inline uenic_route route_to(const wire::MacAddress& mac, const wire::IpAddress& address) {
  uenic_route route{.mac = boost::endian::load_big_u48(mac.data()), .is_v6 = address.is_v6()};
  const std::span<const std::uint8_t> bytes = address.bytes();
  for (std::size_t word = 0; word < bytes.size() / 4; ++word) {
    route.ip[word] = boost::endian::load_big_u32(&bytes[bytes.size() - 4 * (word + 1)]);
  }
  return route;
}

}  // namespace uenic::cpu
