#pragma once

#include <cstdint>

#include "firmware/connections.h"
#include "testbench/rtl/input_ports.hpp"
#include "testbench/support/engine.hpp"
#include "tlm/config/setup.hpp"
#include "tlm/cpu/firmware_route.hpp"
#include "tlm/nic/model_options.hpp"
#include "tlm/wire/parse.hpp"
#include "uenic/model/hardware.hpp"

// What is needed to set a NIC up and feed it a capture.
namespace uenic::testbench {

using cpu::route_to;

/// The frame as the NIC received it. What a snap length cut off behind the transport header comes
/// back as zeros, or the parser would take the frame for a malformed one.
OwnedFrame frame_on_wire(std::span<const std::uint8_t> captured, std::size_t wire_length,
                         wire::FrameStatus status, std::uint64_t number);

}  // namespace uenic::testbench
