#pragma once

#include "testbench/cli/commands.hpp"

namespace uenic::bench {

Command diagnose_command();

}  // namespace uenic::bench
