#pragma once

#include <cstdint>
#include <vector>

#include "app/cli/arguments.hpp"

namespace uenic::app {

enum ExitStatus : std::uint8_t { kDone = 0, kCheckFailed = 1, kBadInput = 2 };

struct Command {
  Usage usage;
  ExitStatus (*run)(const Arguments& arguments);
};

std::vector<Command> commands();

}  // namespace uenic::app
