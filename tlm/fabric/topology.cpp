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

Topology leaf_spine(std::uint32_t hosts, std::uint32_t hosts_per_leaf, std::uint32_t spines,
                    const LinkSpec& host_link, const LinkSpec& uplink) {
  if (spines == 0) throw std::invalid_argument("a leaf-spine topology needs a spine");
  Topology topology = hosts_under("leaf", hosts, hosts_per_leaf, host_link);
  const NodeId first_spine = add_switches(topology, "spine", spines);
  for (NodeId leaf = hosts; leaf < first_spine; ++leaf) {
    for (std::uint32_t spine = 0; spine < spines; ++spine) {
      topology.cables.push_back({leaf, first_spine + spine, uplink});
    }
  }
  return topology;
}

Topology fat_tree(std::uint32_t hosts, std::uint32_t radix, const LinkSpec& host_link,
                  const LinkSpec& uplink) {
  if (radix == 0 || radix % 2 != 0) throw std::invalid_argument("a fat tree needs an even radix");
  const std::uint32_t half = radix / 2;
  Topology topology = hosts_under("leaf", hosts, half, host_link);
  const std::uint32_t leaves = topology.switches();
  const std::uint32_t pods = groups_for(leaves, half);
  if (pods > radix) {
    throw std::invalid_argument("a fat tree of radix " + std::to_string(radix) + " has room for " +
                                std::to_string(radix * half * half) + " hosts");
  }
  const NodeId first_agg = add_switches(topology, "agg", pods * half);
  const NodeId first_core = add_switches(topology, "core", half * half);
  for (std::uint32_t leaf = 0; leaf < leaves; ++leaf) {
    for (std::uint32_t up = 0; up < half; ++up) {
      topology.cables.push_back({hosts + leaf, first_agg + leaf / half * half + up, uplink});
    }
  }
  for (std::uint32_t agg = 0; agg < pods * half; ++agg) {
    for (std::uint32_t up = 0; up < half; ++up) {
      topology.cables.push_back({first_agg + agg, first_core + up * half + agg % half, uplink});
    }
  }
  return topology;
}

}  // namespace uenic::fabric
