#include "testbench/scenario/topology_plan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "testbench/scenario/limits.hpp"
#include "tlm/config/settings.hpp"
#include "tlm/config/text.hpp"

namespace uenic::testbench {
namespace {

constexpr std::uint32_t kMinRadix = 4;
constexpr std::uint32_t kMaxRadix = 256;
/// Its paths are then no longer than limits::kLatencyPs allows for.
constexpr std::uint32_t kMaxRingHosts = 16;

void complete_leaf_spine(TopologyPlan& plan) {
  if (plan.hosts_per_leaf == 0) {
    std::uint32_t root = 1;
    while (root * root < plan.hosts) ++root;
    plan.hosts_per_leaf = std::min(root, plan.hosts - 1);  // two hosts get a leaf each
  }
  if (plan.spines == 0) plan.spines = std::min(plan.hosts_per_leaf, plan.hosts);

  const std::uint64_t leaves = (plan.hosts + plan.hosts_per_leaf - 1) / plan.hosts_per_leaf;
  if (leaves > limits::kLeaves) {
    throw config::Contradiction(
        {"topology.hosts_per_leaf", "topology.hosts"},
        fmt::format("the hosts need {} leaves, and the limit is {}; raise topology.hosts_per_leaf",
                    leaves, limits::kLeaves));
  }
  const std::uint64_t cables = plan.hosts + leaves * plan.spines;
  if (cables > limits::kCables) {
    throw config::Contradiction(
        {"topology.spines", "topology.hosts_per_leaf", "topology.hosts"},
        fmt::format("{} leaves and {} spines need {} cables, and the limit is {}; lower "
                    "topology.spines or raise topology.hosts_per_leaf",
                    leaves, plan.spines, cables, limits::kCables));
  }
}

/// Within the limits on hosts and radix, a fat tree is far below the limit on cables.
void complete_fat_tree(TopologyPlan& plan) {
  const auto capacity = [](std::uint32_t radix) { return radix * radix * radix / 4; };
  std::uint32_t least = kMinRadix;
  while (capacity(least) < plan.hosts) least += 2;
  if (plan.radix == 0) plan.radix = least;

  if (plan.radix % 2 != 0) {
    throw config::Contradiction(
        {"topology.radix"},
        fmt::format("topology.radix ({}) is odd, but half of a switch's ports face up; use {}",
                    plan.radix, std::max(plan.radix + 1, least)));
  }
  if (plan.radix < least) {
    throw config::Contradiction(
        {"topology.radix", "topology.hosts"},
        fmt::format("a fat tree of radix {} holds {} hosts, not {}; raise topology.radix to {}",
                    plan.radix, capacity(plan.radix), plan.hosts, least));
  }
}

}  // namespace

std::vector<config::Field> fields_of(TopologyPlan& plan) {
  return {
      {"topology.file",
       [&plan](std::string_view text) {
         if (text.empty())
           config::refuse_value("topology.file", text, "is empty", "name a .topo file");
         plan.file = text;
       },
       [&plan] { return plan.file.string(); }},
      config::choice_field("topology.kind", plan.kind, {"star", "leaf_spine", "fat_tree", "ring"}),
      config::whole_field("topology.hosts", plan.hosts, config::kAsInteger, 2, limits::kHosts),
      config::whole_field("topology.link_latency", plan.link_latency_ps, config::kAsTimePs, 0,
                          limits::kLatencyPs),
      config::whole_field("topology.switch_latency", plan.switch_latency_ps, config::kAsTimePs, 0,
                          limits::kLatencyPs),
      config::whole_field("topology.hosts_per_leaf", plan.hosts_per_leaf, config::kAsInteger, 1,
                          limits::kHosts),
      config::whole_field("topology.spines", plan.spines, config::kAsInteger, 1, limits::kHosts),
      config::whole_field("topology.uplink_rate", plan.uplink_rate_mbps, config::kAsRate, 1,
                          config::Settings::kMaxRateMbps),
      config::whole_field("topology.radix", plan.radix, config::kAsInteger, kMinRadix, kMaxRadix),
      config::whole_field("topology.slow_spines", plan.slow_spines, config::kAsInteger, 0,
                          limits::kHosts),
      config::fraction_field("topology.slow_factor", plan.slow_factor),
      {"topology.dead_link",
       [&plan](std::string_view text) { plan.dead_link = lower_case(trim(text)); },
       [&plan] { return plan.dead_link; }},
  };
}

bool applies_to(const TopologyPlan& plan, std::string_view key) {
  if (!key.starts_with("topology.") || key == "topology.hosts" || key == "topology.dead_link") {
    return true;
  }
  const bool is_about_slow_spines = key.starts_with("topology.slow_");
  if (key == "topology.file") return !plan.file.empty();
  if (!plan.file.empty()) return is_about_slow_spines;
  const TopologyPlan::Kind kind = plan.kind;
  if (key == "topology.hosts_per_leaf" || key == "topology.spines") {
    return kind == TopologyPlan::Kind::kLeafSpine;
  }
  if (key == "topology.radix") return kind == TopologyPlan::Kind::kFatTree;
  if (kind == TopologyPlan::Kind::kRing) return !is_about_slow_spines;
  return kind != TopologyPlan::Kind::kStar ||
         (key != "topology.uplink_rate" && !is_about_slow_spines);
}

void complete(TopologyPlan& plan, std::uint32_t line_rate_mbps) {
  if (plan.uplink_rate_mbps == 0) plan.uplink_rate_mbps = line_rate_mbps;
  if (plan.kind == TopologyPlan::Kind::kLeafSpine) complete_leaf_spine(plan);
  if (plan.kind == TopologyPlan::Kind::kFatTree) complete_fat_tree(plan);
  if (plan.kind == TopologyPlan::Kind::kRing && (plan.hosts < 3 || plan.hosts > kMaxRingHosts)) {
    throw config::Contradiction(
        {"topology.hosts", "topology.kind"},
        fmt::format("a ring has 3 to {} hosts, not {}; change topology.hosts", kMaxRingHosts,
                    plan.hosts));
  }
}

fabric::Topology build_topology(const TopologyPlan& plan, std::uint32_t line_rate_mbps) {
  const fabric::LinkSpec host_link{line_rate_mbps, plan.link_latency_ps};
  const fabric::LinkSpec uplink{plan.uplink_rate_mbps, plan.link_latency_ps};
  fabric::Topology topology;
  switch (plan.kind) {
    case TopologyPlan::Kind::kStar:
      topology = fabric::star(plan.hosts, host_link);
      break;
    case TopologyPlan::Kind::kLeafSpine:
      topology =
          fabric::leaf_spine(plan.hosts, plan.hosts_per_leaf, plan.spines, host_link, uplink);
      break;
    case TopologyPlan::Kind::kFatTree:
      topology = fabric::fat_tree(plan.hosts, plan.radix, host_link, uplink);
      break;
    case TopologyPlan::Kind::kRing:
      topology = fabric::ring(plan.hosts, host_link, uplink);
      break;
  }
  topology.switch_latencies_ps.assign(topology.switches(), plan.switch_latency_ps);
  return topology;
}

}  // namespace uenic::testbench
