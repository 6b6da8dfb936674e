#pragma once

#include "testbench/cli/commands.hpp"

namespace uenic::bench {

Command check_command();

}  // namespace uenic::bench
