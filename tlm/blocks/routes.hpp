#pragma once

#include "tlm/wire/packet.hpp"
#include "uenic/model/csr.hpp"
#include "uenic/model/records.hpp"

// Between the hardware's view of addresses and the wire's.
namespace uenic::model {

/// Registers hold an address a word at a time.
constexpr void set_half(std::uint64_t& whole, bool upper, std::uint32_t half) {
  whole = upper ? std::uint64_t{half} << 32 | (whole & 0xFFFFFFFF) : whole >> 32 << 32 | half;
}

/// To the sender of a packet, the way that it came.
Route route_back(const wire::Packet& packet);

/// Sets the addresses, tags, encapsulation and entropy of a packet from this NIC.
void address_along(const Route& route, const Config& config, wire::Packet& packet);

Address address_of(const wire::IpAddress& address);
wire::IpAddress peer_of(const Route& route);
wire::WireConfig wire_config_of(const Config& config);

}  // namespace uenic::model
