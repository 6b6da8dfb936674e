#pragma once

#include "app/cli/commands.hpp"

namespace uenic::app {

Command decode_command();

}  // namespace uenic::app
