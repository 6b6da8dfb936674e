#pragma once

#include <filesystem>

#include "tlm/cpu/rv32/firmware_image.hpp"

namespace uenic::testbench {

/// Throws InputError unless it is an executable that fits the RV32 core.
cpu::FirmwareImage read_elf_file(const std::filesystem::path& path);

}  // namespace uenic::testbench
