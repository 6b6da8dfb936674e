#pragma once

#include <cstdint>

#include "firmware/connections.h"
#include "tlm/cpu/firmware_route.hpp"
#include "tlm/host/work.hpp"

namespace uenic::host {

/// As the firmware takes it for ConnectionControl::open().
inline uenic_route route_of(const Peer& peer, std::uint16_t entropy) {
  uenic_route route = cpu::route_to(peer.next_hop, peer.address);
  route.entropy = entropy;
  route.in_order = peer.in_order;
  route.native = peer.is_native;
  route.vlan_count = peer.vlan_count;
  for (unsigned tag = 0; tag < peer.vlan_count; ++tag) {
    route.vlan_tags[tag] = std::uint32_t{peer.vlans[tag].tpid} << 16 | peer.vlans[tag].tci;
  }
  return route;
}

}  // namespace uenic::host
