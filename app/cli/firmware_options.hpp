#pragma once

#include <vector>

#include "app/cli/arguments.hpp"
#include "testbench/firmware/firmware_setup.hpp"

namespace uenic::app {

/// Adds the options of the commands that run firmware.
std::vector<Option> with_firmware_options(std::vector<Option> options);

/// Also loads the image. Throws InputError.
testbench::FirmwareOptions firmware_options(const Arguments& arguments);

}  // namespace uenic::app
