#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "testbench/capture/capture_reader.hpp"

namespace uenic::testbench {

enum class LinkLayer : std::uint8_t { kEthernet, kCookedV1, kCookedV2, kRawIp, kLoopback };

/// From libpcap's DLT number or a file's link type; nothing if that link type is not supported.
std::optional<LinkLayer> link_layer_of(int dlt);

/// Replaces the link header of `frame` by an Ethernet header with zero addresses, in `storage` if
/// that takes a copy. A frame that ends inside its link header becomes empty. Of its VLAN tags, the
/// inner two stay, which is what a NIC behind a mirror port or a provider's bridge sees.
void convert_to_ethernet(LinkLayer link, CapturedFrame& frame, std::vector<std::uint8_t>& storage);

}  // namespace uenic::testbench
