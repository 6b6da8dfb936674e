#pragma once

#include "testbench/cli/commands.hpp"

namespace uenic::bench {

Command compile_command();

}  // namespace uenic::bench
