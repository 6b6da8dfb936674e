#pragma once

#include "testbench/cli/commands.hpp"

namespace uenic::bench {

Command decode_command();

}  // namespace uenic::bench
