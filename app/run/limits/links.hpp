#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "app/run/run.hpp"

// A run's port counters, by the part that each link plays in the fabric.
namespace uenic::app {

/// All the links by which frames leave a leaf or a pod, or all by which they enter it.
struct ParallelLinks {
  std::string name;                  ///< "out of leaf0", "into the pod of leaf4"
  std::vector<std::uint32_t> ports;  ///< in the result's
  double rate_mbps = 0;              ///< of all together
  double fastest_mbps = 0;
  double mean_busy_ps = 0;  ///< weighted by rate
  std::uint32_t busiest = 0;
  std::uint32_t idlest = 0;
};

/// The leaves and the pods of a fabric, with the links around each.
class Regions {
 public:
  Regions(const fabric::Topology& topology, std::span<const fabric::PortCounters> ports);

  [[nodiscard]] const std::vector<ParallelLinks>& sets() const { return sets_; }

  /// Calls `visit` with the index of each set that data from `src` to `dst` has to cross.
  template <typename Visit>
  void for_each_crossed(std::uint32_t src, std::uint32_t dst, Visit visit) const {
    for (const std::vector<std::uint32_t>& regions : levels_) {
      if (regions[src] == regions[dst]) return;
      visit(2 * regions[src]);
      visit(2 * regions[dst] + 1);
    }
  }

 private:
  std::vector<std::vector<std::uint32_t>> levels_;  // each host's region, from the leaves up
  std::vector<ParallelLinks> sets_;                 // out of and into each region
};

/// A cable that lost frames, in either direction, other than for a full queue.
struct LossyLink {
  std::string name;  ///< "leaf0-spine1"
  fabric::NodeId lower = 0;
  fabric::NodeId upper = 0;
  std::uint64_t lost_frames = 0;
  bool was_down = false;
  bool has_own_faults = false;  ///< from a [[link]]
};

/// Those that lost most come first. No port counts what a host's own link loses on the way to its
/// switch, so the faulty ones among those share what is left over.
std::vector<LossyLink> lossy_links(const testbench::Scenario& scenario, const RunResult& result);

}  // namespace uenic::app
