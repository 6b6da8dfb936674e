#pragma once

#include <cstdint>
#include <vector>

#include "testbench/cli/arguments.hpp"

namespace uenic::bench {

enum ExitStatus : std::uint8_t { kDone = 0, kCheckFailed = 1, kBadInput = 2 };

struct Command {
  Usage usage;
  ExitStatus (*run)(const Arguments& arguments);
};

std::vector<Command> commands();

}  // namespace uenic::bench
