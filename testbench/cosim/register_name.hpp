#pragma once

#include <fmt/format.h>

#include <string>

#include "uenic/model/csr.hpp"

namespace uenic::testbench {

/// As in "tick" or "rate_cell[7]".
inline std::string register_name(std::uint32_t address) {
  for (const model::Register& known : model::reg::kAll) {
    if (!known.holds(address)) continue;
    return known.count == 1 ? std::string(known.name)
                            : fmt::format("{}[{}]", known.name, known.index(address));
  }
  return fmt::format("address {:#x}", address);
}

}  // namespace uenic::testbench
