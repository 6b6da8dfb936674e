#include "testbench/scenario/cables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <sstream>

#include "testbench/scenario/entry.hpp"
#include "tlm/config/text.hpp"
#include "tlm/fabric/routes.hpp"

namespace uenic::testbench {

fabric::NodeId parse_node(std::string_view key, std::string_view text,
                          const fabric::Topology& topology) {
  const std::string name = lower_case(trim(text));
  if (name.starts_with("host") || name.find_first_not_of("0123456789") == std::string::npos) {
    return parse_host(key, text, topology.hosts);
  }
  if (const auto node = topology.find(name)) return *node;
  const std::vector<std::string_view> names(topology.switch_names.begin(),
                                            topology.switch_names.end());
  config::refuse_value(key, text, "is not a node of this topology",
                       fmt::format("did you mean {}?", nearest(name, names)));
}

CableIndex::CableIndex(const fabric::Topology& topology) : topology_(topology) {
  for (const fabric::Cable& cable : topology.cables) {
    joints_.emplace_back(std::minmax(cable.lower, cable.upper), joints_.size());
  }
  std::ranges::sort(joints_);
}

std::vector<std::uint32_t> CableIndex::between(const LinkEnds& ends) const {
  const LinkEnds upward = std::minmax(ends.first, ends.second);
  std::vector<std::uint32_t> places;
  for (auto joint = std::ranges::lower_bound(joints_, upward, {}, &Joint::first);
       joint != joints_.end() && joint->first == upward; ++joint) {
    places.push_back(joint->second);
  }
  if (places.empty()) {
    throw InputError(fmt::format("no cable joins {} to {}; name a neighbour, such as {}",
                                 topology_.name_of(ends.first), topology_.name_of(ends.second),
                                 topology_.name_of(neighbour_of(ends.first))));
  }
  return places;
}

fabric::NodeId CableIndex::neighbour_of(fabric::NodeId node) const {
  const auto upward = std::ranges::lower_bound(joints_, LinkEnds(node, 0), {}, &Joint::first);
  if (upward != joints_.end() && upward->first.first == node) return upward->first.second;
  return std::ranges::find(topology_.cables, node, &fabric::Cable::upper)->lower;
}

void slow_spines(fabric::Topology& topology, std::uint32_t count, double factor) {
  if (count == 0) return;
  const fabric::NodeId first =
      std::ranges::max(topology.cables, {}, &fabric::Cable::lower).lower + 1;
  const std::uint32_t spines = topology.hosts + topology.switches() - first;
  if (count > spines) {
    throw config::Contradiction(
        {"topology.slow_spines"},
        fmt::format("topology.slow_spines is {}, but the top tier has {} switches; lower it", count,
                    spines));
  }
  for (fabric::Cable& cable : topology.cables) {
    if (cable.upper < first || cable.upper >= first + count) continue;
    cable.spec.rate_mbps = static_cast<std::uint32_t>(std::lround(cable.spec.rate_mbps * factor));
    cable.queue_scale = factor;
    if (cable.spec.rate_mbps == 0) {
      throw config::Contradiction(
          {"topology.slow_factor"},
          "topology.slow_factor leaves a link under 1 Mb/s; raise it, or use "
          "topology.dead_link");
    }
  }
}

void kill_links(std::string_view cables, Scenario& scenario) {
  constexpr std::string_view kKey = "topology.dead_link";
  if (cables == "none") return;
  const CableIndex index(scenario.topology);
  std::istringstream list(fmt::format("{},", cables));
  try {
    for (std::string cable; std::getline(list, cable, ',');) {
      const std::size_t dash = cable.find('-');
      if (dash == std::string::npos) {
        config::refuse_value(kKey, cable, "is not a cable",
                             "write its two ends, as in leaf0-spine1");
      }
      const fabric::NodeId one = parse_node(kKey, cable.substr(0, dash), scenario.topology);
      const fabric::NodeId other = parse_node(kKey, cable.substr(dash + 1), scenario.topology);
      static_cast<void>(index.between({one, other}));
      scenario.fabric.outages.insert(scenario.fabric.outages.end(), {{one, other}, {other, one}});
    }
  } catch (const InputError& error) {
    throw config::Contradiction({kKey}, error.what());
  }
}

void remove_uplinks(std::span<const ConnectionMatrix::Failure> failures, Scenario& scenario) {
  if (failures.empty()) return;
  fabric::Topology& topology = scenario.topology;
  const auto refuse = [](const ConnectionMatrix::Failure& failure, const std::string& message) {
    throw InputError(fmt::format("{}: failure: {}", failure.place, message));
  };
  const std::optional<fabric::NodeId> first_agg = topology.find("agg0");
  if (!first_agg) {
    return refuse(
        failures.front(),
        "only three tiers have links from AGG switches to a core; use such a topology, or "
        "--set topology.dead_link=leaf0-spine0 in place of this line");
  }
  std::map<std::uint32_t, std::vector<fabric::Cable*>> uplinks;
  for (fabric::Cable& cable : topology.cables) {
    if (cable.lower >= *first_agg) uplinks[cable.lower - *first_agg].push_back(&cable);
  }
  for (const ConnectionMatrix::Failure& failure : failures) {
    if (failure.agg >= uplinks.size() || failure.uplink >= uplinks[0].size()) {
      refuse(failure,
             fmt::format("there is no such link; use switch_id 0 to {} and link_id 0 to {}",
                         uplinks.size() - 1, uplinks[0].size() - 1));
    }
    fabric::Cable& cable = *uplinks[failure.agg][failure.uplink];
    if (cable.spec.rate_mbps == 0) refuse(failure, "an earlier line has this link; keep one");
    for (const fabric::Outage& outage : scenario.fabric.outages) {
      if (outage.from != cable.lower || outage.to != cable.upper) continue;
      refuse(failure, "topology.dead_link names this link too; keep one");
    }
    cable.spec.rate_mbps = 0;
  }
  std::erase_if(topology.cables,
                [](const fabric::Cable& cable) { return cable.spec.rate_mbps == 0; });
  try {
    const fabric::Routes routes(topology);
  } catch (const std::invalid_argument& error) {
    refuse(failures.back(), fmt::format("without these links {}; remove fewer", error.what()));
  }
}

}  // namespace uenic::testbench
