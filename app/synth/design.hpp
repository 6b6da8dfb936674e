#pragma once

#include <string>
#include <vector>

#include "app/synth/netlist.hpp"

namespace uenic::app {

/// The name of the block that stands for the top's own logic.
inline constexpr const char* kGlueBlock = "glue";

/// A block as it was elaborated alone, and where the top connects its ports.
struct BlockNetlist {
  std::string name;
  Netlist netlist;
  std::vector<NetlistPort> connections;  ///< in the top's nets
};

/// The blocks' ports on the nets of the whole design. A bit that a block only wires through is one
/// net on both sides.
struct Design {
  struct Block {
    std::string name;
    std::vector<NetlistPort> ports;
    std::vector<bool> drives;  ///< by net: from one of its cells
    std::vector<bool> reads;   ///< by net: into a cell on which some output of the top depends
    std::uint64_t ram_bits = 0;
    std::size_t cells = 0;
  };

  std::vector<Block> blocks;
  std::vector<bool> is_output;  ///< by net: of the top, but for its commit port
  Net clock = 0;
  Net reset = 0;
};

/// Follows every output of the top back through all blocks, bit by bit through registers and
/// multiplexers. What is not reached is what a flat synthesis would remove first.
[[nodiscard]] Design link_design(const Netlist& top, const std::vector<BlockNetlist>& blocks);

}  // namespace uenic::app
