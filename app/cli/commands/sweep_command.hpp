#pragma once

#include "app/cli/commands.hpp"

namespace uenic::app {

Command sweep_command();

}  // namespace uenic::app
