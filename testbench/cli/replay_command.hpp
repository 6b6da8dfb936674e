#pragma once

#include "testbench/cli/commands.hpp"

namespace uenic::bench {

Command replay_command();

}  // namespace uenic::bench
