#include "app/synth/flows.hpp"

#include <fmt/format.h>

#include <sstream>

#include "app/synth/lut_paths.hpp"

namespace uenic::app {
namespace {

constexpr std::string_view kRamAsFlipFlops = R"((* techmap_celltype = "$mem_v2" *)
module ram_pins #(
  parameter MEMID = "", SIZE = 0, OFFSET = 0, ABITS = 1, WIDTH = 1, INIT = 0, RD_PORTS = 1,
  RD_CLK_ENABLE = 0, RD_CLK_POLARITY = 0, RD_TRANSPARENCY_MASK = 0, RD_COLLISION_X_MASK = 0,
  RD_WIDE_CONTINUATION = 0, RD_CE_OVER_SRST = 0, RD_ARST_VALUE = 0, RD_SRST_VALUE = 0,
  RD_INIT_VALUE = 0, WR_PORTS = 1, WR_CLK_ENABLE = 0, WR_CLK_POLARITY = 0, WR_PRIORITY_MASK = 0,
  WR_WIDE_CONTINUATION = 0
) (
  input [RD_PORTS-1:0] RD_CLK, RD_EN, RD_ARST, RD_SRST,
  input [RD_PORTS*ABITS-1:0] RD_ADDR,
  output [RD_PORTS*WIDTH-1:0] RD_DATA,
  input [WR_PORTS-1:0] WR_CLK,
  input [WR_PORTS*WIDTH-1:0] WR_EN, WR_DATA,
  input [WR_PORTS*ABITS-1:0] WR_ADDR
);
  localparam Inputs = RD_PORTS * (ABITS + 1) + WR_PORTS * (ABITS + WIDTH) + 1;
  (* keep *) wire [Inputs-1:0] \_TECHMAP_REPLACE_.inputs ;
  wire [RD_PORTS*WIDTH-1:0] \_TECHMAP_REPLACE_.data ;
  assign RD_DATA = \_TECHMAP_REPLACE_.data ;
  \$dff #(.WIDTH(Inputs), .CLK_POLARITY(1)) input_pins (
    .CLK(WR_CLK[0]), .D({RD_ADDR, RD_EN, WR_ADDR, WR_EN[0], WR_DATA}),
    .Q(\_TECHMAP_REPLACE_.inputs ));
  \$dff #(.WIDTH(RD_PORTS * WIDTH), .CLK_POLARITY(1)) data_pins (
    .CLK(WR_CLK[0]), .D({RD_PORTS * WIDTH{1'b0}}), .Q(\_TECHMAP_REPLACE_.data ));
endmodule
)";

ToolRun mapping_run(std::string_view flow, const Part& part,
                    const std::vector<ToolRun::Link>& blocks, std::string_view commands) {
  std::string script;
  for (const ToolRun::Link& block : blocks) script += "read_rtlil " + block.name + '\n';
  script +=
      fmt::format("read_verilog part.v\nhierarchy -check -top part_{}\n{}", part.name, commands);
  return {fmt::format("{}-{}", flow, part.name),
          "yosys -q -L log -s map.ys\n",
          {{"part.v", part.verilog}, {"map.ys", script}},
          blocks,
          part.cells};
}

std::string name_registers() {
  return fmt::format("rename -wire -suffix {} t:$_*DFF*\n", kRegisterSuffix);
}

}  // namespace

ToolRun fpga_run(const Part& part, const std::vector<ToolRun::Link>& blocks) {
  // Yosys 0.23 takes a LUT RAM with one port to be 65,536 deep, and then fails to map it.
  return mapping_run(
      "fpga", part, blocks,
      fmt::format("{0} -run :map_memory\n"
                  "setattr -set ram_style \"block\" r:SIZE>=2048 r:RD_CLK_ENABLE=1'1 %i\n"
                  "{0} -run map_memory:\ntee -q -o stat stat\n",
                  "synth_xilinx -family xcup -flatten -noiopad"));
}

ToolRun depth_run(const Part& part, const std::vector<ToolRun::Link>& blocks, bool is_flat) {
  // To save LUTs, Yosys's own script lets every path grow to the longest. Across blocks that would
  // add up, so a block has the same steps with `if -t`, which keeps each path short.
  const std::string_view script =
      is_flat ? "" : " -script +strash;ifraig;scorr;dc2;dretime;strash;dch,-f;if,-K,6,-t";
  return mapping_run(
      "depth", part, blocks,
      fmt::format("synth -flatten -run :fine\nmemory_map -rom-only\nopt -fast -full\ntechmap\n"
                  "opt -fast\n{}abc -lut 6{}\nopt_clean -purge\nsetattr -unset src\n"
                  "write_json luts.json\n",
                  name_registers(), script));
}

ToolRun cells_run(const Part& part, const std::vector<ToolRun::Link>& blocks,
                  const CellLibrary& library) {
  ToolRun run = mapping_run(
      "cells", part, blocks,
      fmt::format("synth -flatten -run :fine\nmemory_map -rom-only\nopt -fast -full\ntechmap\n"
                  "opt -fast\n{0}dfflibmap -liberty cells.lib\n"
                  "abc -liberty cells.lib -constr abc.constr "
                  "-script +strash;dch;map,-G,250;topo;buffer,-p,-N,8;upsize;dnsize\n"
                  "opt_clean -purge\ntee -q -o stat stat -liberty cells.lib\n"
                  "techmap -map ram.v\nsimplemap t:$dff\n{0}dfflibmap -liberty cells.lib\n"
                  "splitnets\nopt_clean -purge\nrename -hide w:* x:* %d\n"
                  "write_verilog -noattr -noexpr -simple-lhs gates.v\n",
                  name_registers()));
  run.files["ram.v"] = kRamAsFlipFlops;
  run.files["abc.constr"] = fmt::format("set_driving_cell {}\nset_load 0.01\n", library.buffer);
  run.links.push_back(library.file);
  return run;
}

FpgaSize fpga_size(std::string_view stat) {
  FpgaSize size;
  std::istringstream lines{std::string(stat)};
  for (std::string line; std::getline(lines, line);) {
    std::string type;
    std::uint64_t count = 0;
    // Later versions of Yosys print the count first.
    if (!(std::istringstream(line) >> type >> count) &&
        !(std::istringstream(line) >> count >> type)) {
      continue;
    }
    if (type.starts_with("LUT")) {
      size.luts += count;
    } else if (type.starts_with("FD")) {
      size.flip_flops += count;
    } else if (type.starts_with("RAMB") || type.starts_with("URAM")) {
      const double each = type.starts_with("RAMB18") ? 0.5 : type.starts_with("URAM") ? 8 : 1;
      size.block_rams += each * static_cast<double>(count);
    } else if (type.starts_with("DSP")) {
      size.dsps += count;
    } else if (type.starts_with("RAM") || type.starts_with("SRL")) {
      size.lut_rams += count;
    }
  }
  return size;
}

double chip_area(std::string_view stat) {
  const std::size_t colon = stat.find(':', stat.rfind("Chip area for"));
  double area = 0;  // Yosys prints none for a module with no cells
  if (colon != std::string_view::npos) {
    std::istringstream(std::string(stat.substr(colon + 1))) >> area;
  }
  return area;
}

}  // namespace uenic::app
