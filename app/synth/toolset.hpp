#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "app/synth/flow_choice.hpp"
#include "app/synth/tool_cache.hpp"

namespace uenic::app {

struct CellLibrary {
  ToolRun::Link file;
  std::string name;
  std::string buffer;    ///< the cell that drives each input
  double nand2_um2 = 0;  ///< one gate equivalent
};

/// The programs that the flows need.
struct Toolset {
  SynthFlows flows;
  std::string yosys;  ///< name and version
  std::string opensta;
  std::optional<CellLibrary> library;  ///< with the flow `cells`
};

/// Tries each on a tiny design. An empty `liberty` stands for Debian's osu018. Throws InputError
/// for a missing program, or a library that they cannot use.
[[nodiscard]] Toolset find_toolset(SynthFlows flows, const std::filesystem::path& liberty);

}  // namespace uenic::app
