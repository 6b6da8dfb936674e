#pragma once

#include "app/cli/commands.hpp"

namespace uenic::app {

Command ethtool_command();
Command control_command();

}  // namespace uenic::app
