#pragma once

#include "app/cli/commands.hpp"

namespace uenic::app {

Command diagnose_command();

}  // namespace uenic::app
