#pragma once

#include "testbench/cli/commands.hpp"

namespace uenic::bench {

Command bench_command();

}  // namespace uenic::bench
