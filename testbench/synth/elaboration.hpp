#pragma once

#include <map>
#include <string>
#include <vector>

#include "testbench/rtl/rtl_sources.hpp"
#include "testbench/synth/design.hpp"
#include "testbench/synth/tool_cache.hpp"
#include "tlm/nic/hardware.hpp"

namespace uenic::bench {

/// Has Yosys read the top without its blocks, and then each block from only the files and
/// parameters that it depends on. The cache runs between one call and the next.
class Elaboration {
 public:
  Elaboration(const RtlSources& sources, const nic::Hardware& hardware, ToolCache& cache);

  /// Each throws InputError if Yosys failed.
  void add_blocks();
  [[nodiscard]] Design design() const;

  /// In the design's order. They are known after add_blocks(), before any block is read.
  [[nodiscard]] std::vector<std::string> block_names() const;

  /// The block as the module block_NAME, in RTLIL.
  [[nodiscard]] ToolRun::Link rtlil_of(const std::string& block) const;

 private:
  const RtlSources* sources_;
  ToolCache* cache_;
  std::string top_job_;
  Netlist top_;
  std::vector<BlockNetlist> blocks_;
  std::map<std::string, std::string> jobs_;  // of each block
};

}  // namespace uenic::bench
