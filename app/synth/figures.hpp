#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace uenic::app {

struct FpgaSize {
  std::uint64_t luts = 0;  ///< LUT1 to LUT6
  std::uint64_t flip_flops = 0;
  double block_rams = 0;  ///< a RAMB18 is a half, and an UltraRAM is eight
  std::uint64_t dsps = 0;
  std::uint64_t lut_rams = 0;  ///< cells, with shift registers
};

/// From a register, a RAM or a port to another.
struct LongestPath {
  double length = 0;  ///< in LUTs, or in nanoseconds
  std::string from;
  std::string to;
};

/// Of a block or a design. What a flow that did not run would give is absent.
struct Figures {
  std::string name;
  std::uint64_t ram_bits = 0;
  std::optional<FpgaSize> fpga;
  std::optional<LongestPath> lut_path;
  /// Of a block: the longest that ends in it, through whichever other blocks were synthesized.
  std::optional<LongestPath> lut_path_into;
  std::optional<double> area_um2;
  std::optional<LongestPath> gate_path;

  [[nodiscard]] std::optional<double> fmax_mhz() const {
    return gate_path ? std::optional(1000 / gate_path->length) : std::nullopt;
  }
};

}  // namespace uenic::app
