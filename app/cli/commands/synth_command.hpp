#pragma once

#include "app/cli/commands.hpp"

namespace uenic::app {

Command synth_command();

}  // namespace uenic::app
