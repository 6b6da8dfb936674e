#pragma once

#include "testbench/cli/commands.hpp"

namespace uenic::bench {

Command regress_command();

}  // namespace uenic::bench
