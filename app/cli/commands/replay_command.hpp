#pragma once

#include "app/cli/commands.hpp"

namespace uenic::app {

Command replay_command();

}  // namespace uenic::app
