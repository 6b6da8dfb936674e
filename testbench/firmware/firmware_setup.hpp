#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

namespace uenic::cpu {
struct FirmwareImage;
}

namespace uenic::testbench {

/// What the command line says about the firmware.
struct FirmwareOptions {
  std::string name = "native";                      ///< or "rv32", or an ELF file's path
  std::shared_ptr<const cpu::FirmwareImage> image;  ///< null for the native one
  std::optional<std::uint16_t> gdb_port;
  std::uint32_t debug_host = 0;
  bool trace_registers = false;
  bool profile = false;
};

/// Null for "native". Throws InputError.
std::shared_ptr<const cpu::FirmwareImage> load_firmware(const std::string& name);

/// The RV32 core's simulator: $UENIC_UNICORN, or else the program's own.
std::filesystem::path simulator_path();

}  // namespace uenic::testbench
