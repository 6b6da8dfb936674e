#pragma once

#include "app/cli/commands.hpp"

namespace uenic::app {

Command swap_command();

}  // namespace uenic::app
