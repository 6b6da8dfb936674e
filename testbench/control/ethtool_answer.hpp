#pragma once

#include "testbench/control/protocol.hpp"
#include "testbench/ethtool/ethtool_command.hpp"
#include "testbench/firmware/firmware_link.hpp"

namespace uenic::bench {

/// What ethtool prints for the firmware's answer to a command of this kind.
[[nodiscard]] ControlReply describe_answer(std::uint32_t host, uenic_message_kind kind,
                                           const FirmwareAnswer& answer);

}  // namespace uenic::bench
