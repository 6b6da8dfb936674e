#pragma once

#include <span>
#include <string>
#include <vector>

#include "app/synth/figures.hpp"
#include "app/synth/part.hpp"
#include "app/synth/toolset.hpp"

namespace uenic::app {

/// OpenSTA on the gates of some parts, joined as the design joins them. The clock is ideal, wires
/// take no time, and signals from and to elsewhere have the whole cycle.
class GateTiming {
 public:
  /// `gates` has each part's netlist.
  GateTiming(std::span<const Part> parts, std::vector<ToolRun::Link> gates, const Toolset& tools,
             ToolCache& cache);

  /// Once the cache has run; none if nothing is timed. Throws InputError if OpenSTA failed.
  [[nodiscard]] std::optional<LongestPath> critical_path() const;

 private:
  [[nodiscard]] std::string name_of_end(const std::string& end) const;

  ToolCache* cache_;
  std::string job_;
  std::map<std::string, std::string> port_names_;
};

}  // namespace uenic::app
