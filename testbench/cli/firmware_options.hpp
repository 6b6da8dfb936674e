#pragma once

#include <vector>

#include "testbench/cli/arguments.hpp"
#include "testbench/firmware/firmware_setup.hpp"

namespace uenic::bench {

/// Adds the options of the commands that run firmware.
std::vector<Option> with_firmware_options(std::vector<Option> options);

/// Also loads the image. Throws InputError.
FirmwareOptions firmware_options(const Arguments& arguments);

}  // namespace uenic::bench
