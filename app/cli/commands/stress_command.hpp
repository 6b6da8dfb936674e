#pragma once

#include "app/cli/commands.hpp"

namespace uenic::app {

Command stress_command();

}  // namespace uenic::app
