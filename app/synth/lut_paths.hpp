#pragma once

#include <span>
#include <vector>

#include "app/synth/figures.hpp"
#include "app/synth/part.hpp"

namespace uenic::app {

/// Of the cells that drive a register, what the flows append to the register's name.
inline constexpr std::string_view kRegisterSuffix = "_reg";

struct MappedPart {
  const Part* part = nullptr;
  Netlist luts;
};

/// Joins the parts, and gives for each the path with the most LUTs that ends in it: at a register,
/// a RAM, or an output that leaves them all. Throws InputError for a loop.
[[nodiscard]] std::vector<LongestPath> longest_lut_paths(std::span<const MappedPart> parts);

/// The name of a register or a RAM, from that of its cell.
[[nodiscard]] std::string storage_name(const std::string& cell);

}  // namespace uenic::app
