#pragma once

#include "app/cli/commands.hpp"

namespace uenic::app {

Command run_command();

}  // namespace uenic::app
