#pragma once

#include "testbench/cli/commands.hpp"

namespace uenic::bench {

Command synth_command();

}  // namespace uenic::bench
