#pragma once

#include "testbench/cli/commands.hpp"

namespace uenic::bench {

Command sweep_command();

}  // namespace uenic::bench
