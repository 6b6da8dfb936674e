#pragma once

#include "app/cli/commands.hpp"

namespace uenic::app {

Command bench_command();

}  // namespace uenic::app
