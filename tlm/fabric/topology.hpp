#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tlm/sim/time.hpp"

namespace uenic::fabric {

/// Hosts come first, then the switches.
using NodeId = std::uint32_t;

struct LinkSpec {
  std::uint32_t rate_mbps = 400'000;
  sim::Picos latency_ps = sim::kMicrosecond;
};

/// Two links, one each way. `lower` is the end that is nearer to the hosts.
struct Cable {
  NodeId lower = 0;
  NodeId upper = 0;
  LinkSpec spec;
  double queue_scale = 1;  ///< on the buffer and the ECN thresholds of the ports at its ends
};

/// Which nodes there are and how they are joined. Each host has one cable: the first `hosts`, in
/// order. A switch numbers its ports from 0 in the order of its cables.
struct Topology {
  std::uint32_t hosts = 0;
  std::vector<std::string> switch_names;
  std::vector<Cable> cables;
  /// Of each switch, from a frame's last bit to its egress queue. Those left out take no time.
  std::vector<sim::Picos> switch_latencies_ps;

  [[nodiscard]] std::uint32_t switches() const {
    return static_cast<std::uint32_t>(switch_names.size());
  }
  /// 0 for a host.
  [[nodiscard]] sim::Picos latency_of(NodeId node) const {
    return node - hosts < switch_latencies_ps.size() ? switch_latencies_ps[node - hosts] : 0;
  }
  /// "host3", "switch0", "leaf1", "spine0", "agg2" or "core5".
  [[nodiscard]] std::string name_of(NodeId node) const;
  [[nodiscard]] std::optional<NodeId> find(std::string_view name) const;
};

/// Two or three tiers of switches. Hosts fill the leaves in order, and leaves the pods. Each leaf
/// is joined to all `tiers[1].parents` switches of its pod in tier 1. Of those, the one at place p
/// is joined to cores p, p + parents, and so on.
struct Clos {
  struct Tier {
    LinkSpec downlink;
    std::uint32_t parents = 1;  ///< how many of its switches a node of the tier below is joined to
    std::uint32_t bundle = 1;   ///< cables side by side in each such joint
    sim::Picos switch_latency_ps = 0;
  };

  std::uint32_t hosts = 0;
  std::uint32_t hosts_per_leaf = 0;
  std::uint32_t leaves_per_pod = 0;  ///< two tiers are one pod, whatever this is
  std::vector<Tier> tiers;           ///< from the leaves up; a host has one cable
};

// Each of these throws std::invalid_argument for a shape that cannot be built.

Topology clos(const Clos& shape);
Topology star(std::uint32_t hosts, const LinkSpec& link);
/// A switch for each of three or more hosts, joined to the next. Unlike a tree, it can deadlock.
Topology ring(std::uint32_t hosts, const LinkSpec& host_link, const LinkSpec& trunk);
/// Hosts fill the leaves in order; every leaf has a cable to every spine.
Topology leaf_spine(std::uint32_t hosts, std::uint32_t hosts_per_leaf, std::uint32_t spines,
                    const LinkSpec& host_link, const LinkSpec& uplink);
/// Three tiers of switches with an even `radix`, for up to radix^3 / 4 hosts, which fill the leaves
/// in order. Leaves and pods that no host needs are left out.
Topology fat_tree(std::uint32_t hosts, std::uint32_t radix, const LinkSpec& host_link,
                  const LinkSpec& uplink);

}  // namespace uenic::fabric
