#pragma once

#include "testbench/cli/commands.hpp"

namespace uenic::bench {

Command compare_command();

}  // namespace uenic::bench
