#include "tlm/fabric/topology.hpp"

#include <algorithm>
#include <charconv>
#include <stdexcept>

namespace uenic::fabric {
namespace {

constexpr std::string_view kHostPrefix = "host";

std::uint32_t groups_for(std::uint32_t members, std::uint32_t group_size) {
  return (members - 1) / group_size + 1;
}

/// Returns the first of them.
NodeId add_switches(Topology& topology, const std::string& tier, std::uint32_t count) {
  const NodeId first = topology.hosts + topology.switches();
  for (std::uint32_t index = 0; index < count; ++index) {
    topology.switch_names.push_back(tier + std::to_string(index));
  }
  return first;
}

Topology hosts_under(const std::string& tier, std::uint32_t hosts, std::uint32_t hosts_per_switch,
                     const LinkSpec& link) {
  if (hosts == 0 || hosts_per_switch == 0) {
    throw std::invalid_argument("a topology needs a host, and so does each of its leaves");
  }
  Topology topology{.hosts = hosts};
  const NodeId first = add_switches(topology, tier, groups_for(hosts, hosts_per_switch));
  for (NodeId host = 0; host < hosts; ++host) {
    topology.cables.push_back({host, first + host / hosts_per_switch, link});
  }
  return topology;
}

}  // namespace

std::string Topology::name_of(NodeId node) const {
  return node < hosts ? std::string(kHostPrefix) + std::to_string(node)
                      : switch_names.at(node - hosts);
}

std::optional<NodeId> Topology::find(std::string_view name) const {
  if (name.starts_with(kHostPrefix)) {
    NodeId host = 0;
    std::from_chars(name.data() + kHostPrefix.size(), name.data() + name.size(), host);
    if (host < hosts && name_of(host) == name) return host;
  }
  const auto found = std::ranges::find(switch_names, name);
  if (found == switch_names.end()) return std::nullopt;
  return hosts + static_cast<NodeId>(found - switch_names.begin());
}

Topology star(std::uint32_t hosts, const LinkSpec& link) {
  return hosts_under("switch", hosts, hosts, link);
}

Topology ring(std::uint32_t hosts, const LinkSpec& host_link, const LinkSpec& trunk) {
  if (hosts < 3) throw std::invalid_argument("a ring needs three hosts or more");
  Topology topology = hosts_under("switch", hosts, 1, host_link);
  for (std::uint32_t place = 0; place < hosts; ++place) {
    topology.cables.push_back({hosts + place, hosts + (place + 1) % hosts, trunk});
  }
  return topology;
}

Topology clos(const Clos& shape) {
  const std::vector<Clos::Tier>& tiers = shape.tiers;
  const bool has_cores = tiers.size() == 3;
  const auto is_unjoined = [](const Clos::Tier& tier) { return tier.parents * tier.bundle == 0; };
  if ((tiers.size() != 2 && !has_cores) || std::ranges::any_of(tiers, is_unjoined) ||
      (has_cores && shape.leaves_per_pod == 0)) {
    throw std::invalid_argument("a Clos topology needs two or three tiers, each with a switch");
  }
  Topology topology = hosts_under("leaf", shape.hosts, shape.hosts_per_leaf, tiers[0].downlink);
  const std::uint32_t leaves = topology.switches();
  topology.switch_latencies_ps.assign(leaves, tiers[0].switch_latency_ps);
  const auto add_tier = [&](const Clos::Tier& tier, const std::string& name, std::uint32_t count) {
    const NodeId first = add_switches(topology, name, count);
    topology.switch_latencies_ps.resize(topology.switches(), tier.switch_latency_ps);
    return first;
  };
  const auto join = [&](const Clos::Tier& tier, NodeId lower, NodeId first, std::uint32_t stride) {
    for (std::uint32_t port = 0; port < tier.parents * tier.bundle; ++port) {
      topology.cables.push_back({lower, first + port / tier.bundle * stride, tier.downlink});
    }
  };

  const std::uint32_t leaves_per_pod = has_cores ? shape.leaves_per_pod : leaves;
  const std::uint32_t aggs_per_pod = tiers[1].parents;
  const std::uint32_t aggs = groups_for(leaves, leaves_per_pod) * aggs_per_pod;
  const NodeId first_agg = add_tier(tiers[1], has_cores ? "agg" : "spine", aggs);
  for (std::uint32_t leaf = 0; leaf < leaves; ++leaf) {
    join(tiers[1], shape.hosts + leaf, first_agg + leaf / leaves_per_pod * aggs_per_pod, 1);
  }
  if (!has_cores) return topology;
  const NodeId first_core = add_tier(tiers[2], "core", aggs_per_pod * tiers[2].parents);
  for (std::uint32_t agg = 0; agg < aggs; ++agg) {
    join(tiers[2], first_agg + agg, first_core + agg % aggs_per_pod, aggs_per_pod);
  }
  return topology;
}

Topology leaf_spine(std::uint32_t hosts, std::uint32_t hosts_per_leaf, std::uint32_t spines,
                    const LinkSpec& host_link, const LinkSpec& uplink) {
  return clos({hosts, hosts_per_leaf, 0, {{host_link}, {uplink, spines}}});
}

Topology fat_tree(std::uint32_t hosts, std::uint32_t radix, const LinkSpec& host_link,
                  const LinkSpec& uplink) {
  if (radix == 0 || radix % 2 != 0) throw std::invalid_argument("a fat tree needs an even radix");
  const std::uint32_t half = radix / 2;
  if (const std::uint64_t room = std::uint64_t{radix} * half * half; hosts > room) {
    throw std::invalid_argument("a fat tree of radix " + std::to_string(radix) + " has room for " +
                                std::to_string(room) + " hosts");
  }
  return clos({hosts, half, half, {{host_link}, {uplink, half}, {uplink, half}}});
}

}  // namespace uenic::fabric
