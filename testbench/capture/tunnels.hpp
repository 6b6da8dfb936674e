#pragma once

#include <cstdint>
#include <vector>

#include "testbench/capture/capture_reader.hpp"
#include "tlm/wire/packet.hpp"

namespace uenic::bench {

/// Replaces an Ethernet frame by the one that it carries in GRE, ERSPAN, VXLAN, Geneve or IP in IP,
/// or behind a switch's timestamp header, in `storage` if that takes a copy. Returns whether it
/// did. The port and the protocol number that `config` gives UET are never taken for a tunnel's.
bool unwrap(const wire::WireConfig& config, CapturedFrame& frame,
            std::vector<std::uint8_t>& storage);

}  // namespace uenic::bench
