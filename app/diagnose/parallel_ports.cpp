#include "app/diagnose/parallel_ports.hpp"

#include <map>
#include <queue>
#include <string>

namespace uenic::app {
namespace {

/// Each switch's hops from the nearest one with hosts. A switch with no rows has none.
std::map<std::string, unsigned> tiers_of(std::span<const PortSample> ports) {
  std::map<std::string, std::vector<std::string>> feeders;
  std::map<std::string, unsigned> tiers;
  std::queue<std::string> reached;
  for (const PortSample& port : ports) {
    const std::string name = lower_case(port.switch_name);
    if (!port.is_edge()) {
      feeders[lower_case(port.peer)].push_back(name);
    } else if (tiers.emplace(name, 0).second) {
      reached.push(name);
    }
  }
  for (; !reached.empty(); reached.pop()) {
    const unsigned above = tiers[reached.front()] + 1;
    for (const std::string& feeder : feeders[reached.front()]) {
      if (tiers.emplace(feeder, above).second) reached.push(feeder);
    }
  }
  return tiers;
}

}  // namespace

std::vector<PortList> parallel_ports(std::span<const PortSample> ports) {
  const std::map<std::string, unsigned> tiers = tiers_of(ports);
  std::map<std::pair<bool, std::string>, PortList> sets;
  for (const PortSample& port : ports) {
    if (port.is_edge() || port.peer.empty()) continue;
    const std::string name = lower_case(port.switch_name);
    const std::string peer = lower_case(port.peer);
    const bool leads_down = tiers.contains(peer) && tiers.at(peer) < tiers.at(name);
    sets[{leads_down, leads_down ? peer : name}].push_back(&port);
  }
  std::vector<PortList> lists;
  lists.reserve(sets.size());
  for (auto& [key, list] : sets) lists.push_back(std::move(list));
  return lists;
}

}  // namespace uenic::app
