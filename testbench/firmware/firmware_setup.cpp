#include "testbench/firmware/firmware_setup.hpp"

#include <cstdlib>

#include "testbench/firmware/elf_file.hpp"
#include "testbench/support/resources.hpp"
#include "tlm/config/input_error.hpp"
#include "tlm/config/text.hpp"

namespace uenic::testbench {
namespace {

std::filesystem::path built_firmware_path() {
  std::filesystem::path path = built_path("firmware.elf");
  if (std::error_code ignored; exists(path, ignored)) return path;
  throw InputError(
      "this build has no RV32 firmware, " + path.string() +
      "; install gcc-riscv64-unknown-elf, "
      "picolibc-riscv64-unknown-elf and libunicorn-dev and build with -DUENIC_RV32=ON, or use "
      "--firmware native");
}

}  // namespace

std::filesystem::path simulator_path() {
  const char* const chosen = std::getenv("UENIC_UNICORN");
  if (chosen != nullptr && *chosen != '\0') return std::filesystem::absolute(chosen);
  return built_path("libuenic_unicorn.so");
}

std::shared_ptr<const cpu::FirmwareImage> load_firmware(const std::string& name) {
  if (lower_case(name) == "native") return nullptr;
  try {
    return std::make_shared<cpu::FirmwareImage>(read_elf_file(
        lower_case(name) == "rv32" ? built_firmware_path() : std::filesystem::path(name)));
  } catch (const InputError& error) {
    throw InputError(std::string("--firmware: ") + error.what());
  }
}

}  // namespace uenic::testbench
