#pragma once

#include <fmt/format.h>

#include <string>

#include "tlm/nic/csr.hpp"

namespace uenic::bench {

/// As in "tick" or "rate_cell[7]".
inline std::string register_name(std::uint32_t address) {
  for (const nic::Register& known : nic::reg::kAll) {
    if (!known.holds(address)) continue;
    return known.count == 1 ? std::string(known.name)
                            : fmt::format("{}[{}]", known.name, known.index(address));
  }
  return fmt::format("address {:#x}", address);
}

}  // namespace uenic::bench
