#pragma once

#include "app/cli/commands.hpp"

namespace uenic::app {

Command check_command();

}  // namespace uenic::app
