#pragma once

#include <string_view>
#include <vector>

#include "app/synth/figures.hpp"
#include "app/synth/part.hpp"
#include "app/synth/toolset.hpp"

// Yosys's three ways to map a part. `blocks` are the part's, in RTLIL.
namespace uenic::app {

/// Leaves `stat`.
[[nodiscard]] ToolRun fpga_run(const Part& part, const std::vector<ToolRun::Link>& blocks);
/// Leaves `luts.json`.
[[nodiscard]] ToolRun depth_run(const Part& part, const std::vector<ToolRun::Link>& blocks,
                                bool is_flat);
/// Leaves `stat`, without RAM, and `gates.v`, in which flip-flops stand for a RAM's pins.
[[nodiscard]] ToolRun cells_run(const Part& part, const std::vector<ToolRun::Link>& blocks,
                                const CellLibrary& library);

/// Each reads what Yosys's `stat` printed.
[[nodiscard]] FpgaSize fpga_size(std::string_view stat);
[[nodiscard]] double chip_area(std::string_view stat);

}  // namespace uenic::app
