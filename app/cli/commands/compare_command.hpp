#pragma once

#include "app/cli/commands.hpp"

namespace uenic::app {

Command compare_command();

}  // namespace uenic::app
