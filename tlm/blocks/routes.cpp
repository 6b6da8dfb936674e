#include "tlm/blocks/routes.hpp"

#include <boost/endian/conversion.hpp>

namespace uenic::model {
namespace {

namespace endian = boost::endian;

constexpr std::uint64_t joined(std::uint32_t high, std::uint32_t low) {
  return std::uint64_t{high} << 32 | low;
}

}  // namespace

Address address_of(const wire::IpAddress& address) {
  const std::uint8_t* const bytes = address.bytes().data();
  if (!address.is_v6()) return {.low = endian::load_big_u32(bytes)};
  return {true, endian::load_big_u64(bytes), endian::load_big_u64(bytes + 8)};
}

Route route_back(const wire::Packet& packet) {
  const Address source = address_of(packet.ip.src);
  Route route{.mac = endian::load_big_u48(packet.ethernet.src.data()),
              .vlan_count = packet.ethernet.vlan_count,
              .is_v6 = source.is_v6,
              .ip_high = source.high,
              .ip_low = source.low,
              .native = packet.encapsulation == wire::Encapsulation::kNative,
              .entropy = packet.entropy};
  for (unsigned tag = 0; tag < route.vlan_count; ++tag) {
    const auto [tpid, tci] = packet.ethernet.vlans[tag];
    route.vlan_tags |= (std::uint64_t{tpid} << 16 | tci) << 32 * (1 - tag);
  }
  return route;
}

void address_along(const Route& route, const Config& config, wire::Packet& packet) {
  wire::EthernetHeader& ethernet = packet.ethernet;
  endian::store_big_u48(ethernet.dst.data(), route.mac);
  endian::store_big_u48(ethernet.src.data(), joined(config.local_mac_high, config.local_mac_low));
  ethernet.vlan_count = route.vlan_count;
  for (unsigned tag = 0; tag < route.vlan_count; ++tag) {
    const std::uint64_t bits = route.vlan_tags >> 32 * (1 - tag);
    ethernet.vlans[tag] = {static_cast<std::uint16_t>(bits >> 16),
                           static_cast<std::uint16_t>(bits)};
  }
  packet.ip.src.assign(route.is_v6, joined(config.local_ip_3, config.local_ip_2),
                       joined(config.local_ip_1, config.local_ip_0));
  packet.ip.dst.assign(route.is_v6, route.ip_high, route.ip_low);
  packet.encapsulation = route.native ? wire::Encapsulation::kNative : wire::Encapsulation::kUdp;
  packet.entropy = route.entropy;
}

wire::IpAddress peer_of(const Route& route) {
  wire::IpAddress address;
  address.assign(route.is_v6, route.ip_high, route.ip_low);
  return address;
}

wire::WireConfig wire_config_of(const Config& config) {
  return {.udp_port = config.udp_port,
          .ip_protocol = config.ip_protocol,
          .npm_port = config.npm_port,
          .crc = config.crc_enable,
          .dscp_trimmed = config.dscp_trimmed,
          .dscp_trimmed_last_hop = config.dscp_trimmed_last_hop};
}

}  // namespace uenic::model
