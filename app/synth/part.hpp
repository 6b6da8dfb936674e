#pragma once

#include <span>
#include <string>
#include <vector>

#include "app/synth/design.hpp"

namespace uenic::app {

/// Blocks that are synthesized as one, in a module part_NAME whose ports `in` and `out` have only
/// the bits that matter to the whole design. Constants are tied, and unread outputs left open.
struct Part {
  struct Bit {
    enum class Role : std::uint8_t { kData, kClock, kReset, kTopOutput };

    Net net = 0;
    std::string name;
    Role role = Role::kData;
  };

  std::string name;
  std::vector<std::string> blocks;
  std::vector<Bit> inputs;
  std::vector<Bit> outputs;
  /// It does not change with the rest of the design, unless that reads other bits.
  std::string verilog;
  std::uint64_t ram_bits = 0;
  std::size_t cells = 0;  ///< before synthesis
};

[[nodiscard]] Part cut_part(const Design& design, std::span<const std::string> blocks,
                            std::string name);

}  // namespace uenic::app
