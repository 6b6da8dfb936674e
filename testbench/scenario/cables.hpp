#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "testbench/scenario/htsim/cm_file.hpp"
#include "testbench/scenario/scenario.hpp"

// Finding and changing the cables of a topology that has been built.
namespace uenic::testbench {

/// From one node to another.
using LinkEnds = std::pair<fabric::NodeId, fabric::NodeId>;

/// `leaf1`, `host3` or `3`. Throws InputError.
[[nodiscard]] fabric::NodeId parse_node(std::string_view key, std::string_view text,
                                        const fabric::Topology& topology);

class CableIndex {
 public:
  explicit CableIndex(const fabric::Topology& topology);

  /// Their places among the topology's cables: several for a bundle. Throws InputError for none.
  [[nodiscard]] std::vector<std::uint32_t> between(const LinkEnds& ends) const;
  [[nodiscard]] fabric::NodeId neighbour_of(fabric::NodeId node) const;

 private:
  using Joint = std::pair<LinkEnds, std::uint32_t>;

  const fabric::Topology& topology_;
  std::vector<Joint> joints_;  // sorted, each with its lesser node first
};

/// Scales the rate and the queues of every cable of the first `count` switches of the top tier.
/// Throws Contradiction.
void slow_spines(fabric::Topology& topology, std::uint32_t count, double factor);

/// `cables` is `none`, or such as `leaf0-spine1,leaf2-spine0`. Throws Contradiction.
void kill_links(std::string_view cables, Scenario& scenario);

/// Throws InputError.
void remove_uplinks(std::span<const ConnectionMatrix::Failure> failures, Scenario& scenario);

}  // namespace uenic::testbench
