#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "tlm/config/field.hpp"
#include "tlm/fabric/topology.hpp"

namespace uenic::testbench {

/// The `topology` keys. A count or a rate of 0 is one that has not been given.
struct TopologyPlan {
  enum class Kind : std::uint8_t { kStar, kLeafSpine, kFatTree, kRing };

  std::filesystem::path file;  ///< a .topo file, in place of a kind
  Kind kind = Kind::kStar;
  std::uint32_t hosts = 0;
  sim::Picos link_latency_ps = sim::kMicrosecond;
  sim::Picos switch_latency_ps = 0;
  std::uint32_t hosts_per_leaf = 0;
  std::uint32_t spines = 0;
  std::uint32_t uplink_rate_mbps = 0;
  std::uint32_t radix = 0;
  std::uint32_t slow_spines = 0;
  double slow_factor = 0.25;
  std::string dead_link = "none";
};

[[nodiscard]] std::vector<config::Field> fields_of(TopologyPlan& plan);

/// False for a key that only other kinds have.
[[nodiscard]] bool applies_to(const TopologyPlan& plan, std::string_view key);

/// Fills in the defaults of a kind. Throws Contradiction if the plan cannot be built.
void complete(TopologyPlan& plan, std::uint32_t line_rate_mbps);

[[nodiscard]] fabric::Topology build_topology(const TopologyPlan& plan,
                                              std::uint32_t line_rate_mbps);

}  // namespace uenic::testbench
