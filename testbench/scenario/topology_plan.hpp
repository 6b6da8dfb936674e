#pragma once

#include <cstdint>
#include <vector>

#include "testbench/config/field.hpp"
#include "tlm/fabric/topology.hpp"

namespace uenic::bench {

/// The `topology` keys. A count or a rate of 0 is one that has not been given.
struct TopologyPlan {
  enum class Kind : std::uint8_t { kStar, kLeafSpine, kFatTree };

  Kind kind = Kind::kStar;
  std::uint32_t hosts = 0;
  sim::Picos link_latency_ps = sim::kMicrosecond;
  sim::Picos switch_latency_ps = 0;
  std::uint32_t hosts_per_leaf = 0;
  std::uint32_t spines = 0;
  std::uint32_t uplink_rate_mbps = 0;
  std::uint32_t radix = 0;
};

[[nodiscard]] std::vector<Field> fields_of(TopologyPlan& plan);

/// False for a key that only other kinds have.
[[nodiscard]] bool applies_to(TopologyPlan::Kind kind, std::string_view key);

/// Fills in the defaults. Throws Contradiction if the plan cannot be built.
void complete(TopologyPlan& plan, std::uint32_t line_rate_mbps);

[[nodiscard]] fabric::Topology build_topology(const TopologyPlan& plan,
                                              std::uint32_t line_rate_mbps);

}  // namespace uenic::bench
