#pragma once

#include "app/cli/commands.hpp"

namespace uenic::app {

Command compile_command();

}  // namespace uenic::app
