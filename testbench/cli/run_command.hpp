#pragma once

#include "testbench/cli/commands.hpp"

namespace uenic::bench {

Command run_command();

}  // namespace uenic::bench
