#include "testbench/firmware/firmware_setup.hpp"

#include "testbench/support/input_error.hpp"
#include "testbench/support/text.hpp"
#include "tlm/cpu/firmware_image.hpp"

namespace uenic::bench {

std::shared_ptr<const cpu::FirmwareImage> load_firmware(const std::string& name) {
  if (lower_case(name) == "native") return nullptr;
  try {
    return std::make_shared<cpu::FirmwareImage>(cpu::FirmwareImage::load(
        lower_case(name) == "rv32" ? cpu::built_firmware_path() : std::filesystem::path(name)));
  } catch (const cpu::ImageError& error) {
    throw InputError(std::string("--firmware: ") + error.what());
  }
}

}  // namespace uenic::bench
