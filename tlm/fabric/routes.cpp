#include "tlm/fabric/routes.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>

namespace uenic::fabric {
namespace {

void check_cables(const Topology& topology) {
  if (topology.cables.size() < topology.hosts) throw std::invalid_argument("a host has no cable");
  const auto is_switch = [&](NodeId node) { return node - topology.hosts < topology.switches(); };
  for (std::size_t index = 0; index < topology.cables.size(); ++index) {
    const Cable& cable = topology.cables[index];
    const bool lower_fits = index < topology.hosts ? cable.lower == index : is_switch(cable.lower);
    if (!lower_fits || !is_switch(cable.upper) || cable.spec.rate_mbps == 0) {
      throw std::invalid_argument("cable " + std::to_string(index) + " has a wrong end or no rate");
    }
  }
}

/// The index of `value` in `values`, which it joins if it is new.
template <typename Value>
std::uint32_t intern(const Value& value, std::vector<Value>& values,
                     std::map<Value, std::uint32_t>& indices) {
  const auto [place, is_new] = indices.try_emplace(value, values.size());
  if (is_new) values.push_back(value);
  return place->second;
}

}  // namespace

/// Fills the table by a breadth-first search from each leaf.
class Routes::Builder {
 public:
  Builder(Routes& routes, const Topology& topology)
      : routes_(routes), topology_(topology), trunks_(topology.hosts + topology.switches()) {}

  void build() {
    read_cables();
    routes_.leaves_ = leaves_.size();
    routes_.table_.resize(leaves_.size() * topology_.switches());
    for (std::uint32_t leaf = 0; leaf < leaves_.size(); ++leaf) search(leaves_[leaf], leaf);
  }

 private:
  static constexpr std::uint32_t kUnreached = ~std::uint32_t{0};

  /// A port that leads to another switch.
  struct Trunk {
    std::uint32_t port;
    NodeId peer;
    LinkSpec spec;
  };

  void read_cables() {
    std::map<NodeId, std::uint32_t> leaf_indices;
    std::vector<std::uint32_t> ports(trunks_.size());
    for (const auto& [lower, upper, spec, queue_scale] : topology_.cables) {
      if (lower < topology_.hosts) {
        routes_.sockets_.push_back({upper, ports[upper]++, intern(upper, leaves_, leaf_indices)});
        routes_.attachments_.push_back({spec, topology_.latency_of(upper)});
      } else {
        trunks_[lower].push_back({ports[lower]++, upper, spec});
        trunks_[upper].push_back({ports[upper]++, lower, spec});
      }
    }
  }

  void search(NodeId root, std::uint32_t leaf) {
    std::vector<std::uint32_t> hops(trunks_.size(), kUnreached);
    std::vector<std::uint32_t> paths(trunks_.size());
    std::vector<NodeId> reached{root};
    hops[root] = 0;
    Choice choice;
    std::vector<Step> steps;
    for (std::size_t index = 0; index < reached.size(); ++index) {
      const NodeId node = reached[index];
      choice.ports.clear();
      steps.clear();
      for (const auto& [port, peer, spec] : trunks_[node]) {
        if (hops[peer] == kUnreached) {
          hops[peer] = hops[node] + 1;
          reached.push_back(peer);
        } else if (hops[peer] < hops[node]) {
          choice.ports.push_back(port);
          const Step step{spec.rate_mbps, spec.latency_ps + topology_.latency_of(peer),
                          paths[peer]};
          if (std::ranges::find(steps, step) == steps.end()) steps.push_back(step);
        }
      }
      choice.count = static_cast<std::uint32_t>(choice.ports.size());
      choice.first = choice.count != 0 ? choice.ports.front() : 0;
      choice.is_run = choice.count == 0 || choice.ports.back() - choice.first + 1 == choice.count;
      choice.paths = paths[node] = intern(steps, routes_.paths_, path_indices_);
      routes_.table_[routes_.cell(node, leaf)] = intern(choice, routes_.choices_, choice_indices_);
    }
    const auto cut_off =
        std::ranges::find(leaves_, kUnreached, [&](NodeId at) { return hops[at]; });
    if (cut_off != leaves_.end()) {
      throw std::invalid_argument(topology_.name_of(*cut_off) + " has no path to " +
                                  topology_.name_of(root));
    }
  }

  Routes& routes_;
  const Topology& topology_;
  std::vector<std::vector<Trunk>> trunks_;  // of each node
  std::vector<NodeId> leaves_;
  std::map<Choice, std::uint32_t> choice_indices_;
  std::map<std::vector<Step>, std::uint32_t> path_indices_;
};

Routes::Routes(const Topology& topology) : hosts_(topology.hosts) {
  check_cables(topology);
  Builder(*this, topology).build();
}

sim::Picos Routes::unloaded_rtt(NodeId src, NodeId dst, std::uint32_t data_line_bytes,
                                std::uint32_t ack_line_bytes, Path path) const {
  return one_way(src, dst, data_line_bytes, path) + one_way(dst, src, ack_line_bytes, path);
}

sim::Picos Routes::one_way(NodeId src, NodeId dst, std::uint32_t line_bytes, Path path) const {
  const Attachment& first = attachments_.at(src);
  const Attachment& last = attachments_.at(dst);
  return sim::line_time(line_bytes, first.spec.rate_mbps) + first.spec.latency_ps +
         first.switch_latency_ps +
         across(choice(sockets_[src].node, sockets_[dst].leaf).paths, line_bytes, path) +
         sim::line_time(line_bytes, last.spec.rate_mbps) + last.spec.latency_ps;
}

// Where a tier's links are alike, a set has one step, so this costs one turn a hop.
sim::Picos Routes::across(std::uint32_t paths, std::uint32_t line_bytes, Path path) const {
  std::optional<sim::Picos> chosen;
  for (const Step& step : paths_[paths]) {
    const sim::Picos time = sim::line_time(line_bytes, step.rate_mbps) + step.latency_ps +
                            across(step.rest, line_bytes, path);
    if (!chosen || (time > *chosen) == (path == Path::kSlowest)) chosen = time;
  }
  return chosen.value_or(0);
}

std::uint32_t Routes::slowest_mbps(NodeId src, NodeId dst) const {
  return std::min({attachments_.at(src).spec.rate_mbps, attachments_.at(dst).spec.rate_mbps,
                   slowest_across(choice(sockets_[src].node, sockets_[dst].leaf).paths)});
}

std::uint32_t Routes::slowest_across(std::uint32_t paths) const {
  std::uint32_t slowest = ~std::uint32_t{0};
  for (const Step& step : paths_[paths]) {
    slowest = std::min({slowest, step.rate_mbps, slowest_across(step.rest)});
  }
  return slowest;
}

}  // namespace uenic::fabric
