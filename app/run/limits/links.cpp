#include "app/run/limits/links.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <map>
#include <set>

namespace uenic::app {
namespace {

constexpr std::uint32_t kNoRegion = ~std::uint32_t{0};

/// Each node's hops from the nearest host.
std::vector<std::uint32_t> node_tiers(const fabric::Topology& topology) {
  std::vector<std::uint32_t> tiers(topology.hosts);
  tiers.resize(topology.hosts + topology.switches(), topology.switches() + 1);
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (const fabric::Cable& cable : topology.cables) {
      const auto [low, high] = std::minmax({tiers[cable.lower], tiers[cable.upper]});
      if (high <= low + 1) continue;
      (tiers[cable.lower] == high ? tiers[cable.lower] : tiers[cable.upper]) = low + 1;
      has_changed = true;
    }
  }
  return tiers;
}

void add_link(ParallelLinks& set, std::uint32_t index,
              std::span<const fabric::PortCounters> ports) {
  const fabric::PortCounters& port = ports[index];
  if (set.ports.empty() || port.busy_ps > ports[set.busiest].busy_ps) set.busiest = index;
  if (set.ports.empty() || port.busy_ps < ports[set.idlest].busy_ps) set.idlest = index;
  set.ports.push_back(index);
  set.rate_mbps += port.rate_mbps;
  set.fastest_mbps = std::max<double>(set.fastest_mbps, port.rate_mbps);
  set.mean_busy_ps +=
      (static_cast<double>(port.busy_ps) - set.mean_busy_ps) * port.rate_mbps / set.rate_mbps;
}

}  // namespace

Regions::Regions(const fabric::Topology& topology, std::span<const fabric::PortCounters> ports) {
  const std::vector<std::uint32_t> tiers = node_tiers(topology);
  boost::disjoint_sets_with_storage<> joined(tiers.size());
  for (std::uint32_t tier = 1; tier <= std::ranges::max(tiers); ++tier) {
    for (const fabric::Cable& cable : topology.cables) {
      const auto [low, high] = std::minmax({tiers[cable.lower], tiers[cable.upper]});
      if (high == tier && low < tier) joined.union_set(cable.lower, cable.upper);
    }
    std::vector<std::uint32_t> region_of_root(tiers.size(), kNoRegion);
    const auto region_of = [&](fabric::NodeId node) -> std::uint32_t& {
      return region_of_root[joined.find_set(node)];
    };
    std::vector<std::uint32_t>& regions = levels_.emplace_back();
    for (fabric::NodeId host = 0; host < topology.hosts; ++host) {
      if (region_of(host) == kNoRegion) {
        region_of(host) = static_cast<std::uint32_t>(sets_.size() / 2);
        const std::string name =
            (tier == 1 ? "" : "the pod of ") + topology.name_of(topology.cables[host].upper);
        sets_.push_back({.name = "out of " + name});
        sets_.push_back({.name = "into " + name});
      }
      regions.push_back(region_of(host));
    }
    for (std::uint32_t index = 0; index < ports.size(); ++index) {
      const std::size_t from = region_of(ports[index].node);
      const std::size_t to = region_of(ports[index].peer);
      if (from != to && from != kNoRegion) add_link(sets_[2 * from], index, ports);
      if (from != to && to != kNoRegion) add_link(sets_[2 * to + 1], index, ports);
    }
  }
}

std::vector<LossyLink> lossy_links(const testbench::Scenario& scenario, const RunResult& result) {
  using Ends = std::pair<fabric::NodeId, fabric::NodeId>;
  const auto lost_by = [&](fabric::LossCause cause) {
    return result.losses[static_cast<std::size_t>(cause)];
  };
  std::uint64_t left_over = result.drops() - lost_by(fabric::LossCause::kQueueFull) -
                            lost_by(fabric::LossCause::kReceiveBuffer) -
                            lost_by(fabric::LossCause::kNoRoute);
  std::map<Ends, LossyLink> links;
  for (const fabric::PortCounters& port : result.ports) {
    if (port.link_losses == 0) continue;
    links[std::minmax(port.node, port.peer)].lost_frames += port.link_losses;
    left_over -= std::min(left_over, port.link_losses);
  }

  std::set<Ends> from_hosts;
  const auto link_of = [&](fabric::NodeId from, fabric::NodeId to) -> LossyLink& {
    if (from < scenario.topology.hosts) from_hosts.emplace(from, to);
    return links[std::minmax(from, to)];
  };
  for (const fabric::Outage& outage : scenario.fabric.outages) {
    if (outage.down_ps <= result.end_ps) link_of(outage.from, outage.to).was_down = true;
  }
  for (const auto& [from, to, faults] : scenario.fabric.link_faults) {
    if (faults.loss_rate + faults.burst_rate + faults.corruption_rate > 0) {
      link_of(from, to).has_own_faults = true;
    }
  }
  for (std::size_t sharers = from_hosts.size(); const Ends& ends : from_hosts) {
    const std::uint64_t share = left_over / sharers--;
    links[ends].lost_frames += share;
    left_over -= share;
  }

  std::vector<LossyLink> lossy;
  for (auto& [ends, link] : links) {
    if (link.lost_frames == 0) continue;
    std::tie(link.lower, link.upper) = ends;
    link.name = fmt::format("{}-{}", scenario.topology.name_of(link.lower),
                            scenario.topology.name_of(link.upper));
    lossy.push_back(std::move(link));
  }
  std::ranges::stable_sort(lossy, std::greater(), &LossyLink::lost_frames);
  return lossy;
}

}  // namespace uenic::app
