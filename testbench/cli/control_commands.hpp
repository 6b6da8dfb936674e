#pragma once

#include "testbench/cli/commands.hpp"

namespace uenic::bench {

Command ethtool_command();
Command control_command();

}  // namespace uenic::bench
