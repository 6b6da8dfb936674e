#pragma once

#include <vector>

#include "testbench/cli/arguments.hpp"

// For the commands that measure one variant of the RTL. Each throws InputError for a bad option.
namespace uenic::bench {

/// From --set, which may have only hw.* keys.
[[nodiscard]] Settings hardware_settings(const Arguments& arguments);

/// The first line of a text result.
void print_hardware(const Settings& settings);

}  // namespace uenic::bench
