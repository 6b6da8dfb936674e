#include "tlm/cpu/rv32/firmware_image.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace uenic::cpu {

const FirmwareImage::Function* FirmwareImage::function_at(std::uint32_t address) const {
  const auto after = std::ranges::upper_bound(
      functions, address, {}, [](const Function& function) { return function.range.start; });
  return after != functions.begin() && after[-1].range.holds(address) ? &after[-1] : nullptr;
}

std::string FirmwareImage::describe(std::uint32_t address) const {
  const Function* function = function_at(address);
  if (function == nullptr) return fmt::format("{:#010x}", address);
  return fmt::format("{:#010x} ({}+{:#x})", address, function->name,
                     address - function->range.start);
}

}  // namespace uenic::cpu
