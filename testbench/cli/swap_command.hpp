#pragma once

#include "testbench/cli/commands.hpp"

namespace uenic::bench {

Command swap_command();

}  // namespace uenic::bench
