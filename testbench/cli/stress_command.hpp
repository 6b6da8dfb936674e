#pragma once

#include "testbench/cli/commands.hpp"

namespace uenic::bench {

Command stress_command();

}  // namespace uenic::bench
