#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "testbench/capture/capture_reader.hpp"
#include "tlm/wire/ip_layer.hpp"

namespace uenic::testbench {

/// Replaces an Ethernet frame by the one that it carries in GRE, ERSPAN, VXLAN, Geneve or IP in IP,
/// or behind a switch's timestamp header, in `storage` if that takes a copy. Returns whether it
/// did. The port and the protocol number that `config` gives UET are never taken for a tunnel's.
/// Of a packet in fragments, the first gives the frame as a snap length would.
bool unwrap(const wire::WireConfig& config, CapturedFrame& frame,
            std::vector<std::uint8_t>& storage);

/// If the packet of `ip` is the first fragment of a larger one, the layout with its protocol.
std::optional<wire::IpLayout> as_first_fragment(std::span<const std::uint8_t> frame,
                                                wire::IpLayout ip);

}  // namespace uenic::testbench
