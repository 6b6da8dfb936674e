#pragma once

#include "app/cli/commands.hpp"

namespace uenic::app {

Command regress_command();

}  // namespace uenic::app
