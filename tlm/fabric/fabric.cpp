#include "tlm/fabric/fabric.hpp"

#include <stdexcept>
#include <string>
#include <utility>

#include "tlm/fabric/pfc/deadlock_watch.hpp"
#include "tlm/fabric/pfc/pfc_switch.hpp"
#include "tlm/sim/hash.hpp"

namespace uenic::fabric {
namespace {

bool can_strike(const Faults& faults) {
  return faults.loss_rate > 0 || faults.burst_rate > 0 || faults.corruption_rate > 0 ||
         faults.duplication_rate > 0 || faults.reorder_rate > 0;
}

}  // namespace

/// Joins a host's two sockets to its two links.
class Fabric::HostPort : public Receiver {
 public:
  HostPort(std::uint32_t host, const Context& context, Link link)
      : uplink(std::move(link)),
        from_host(("from_host" + std::to_string(host)).c_str(), *this, &HostPort::send),
        to_host(("to_host" + std::to_string(host)).c_str()),
        context_(context) {
    lane = &context.calendar.add_lane(sizeof(wire::Descriptor));
  }

  void receive(wire::DescriptorPtr frame) override { arrive(frame.release()); }
  void receive_at(sim::Picos time, wire::DescriptorPtr frame) override {
    context_.calendar.in_lane<&HostPort::arrive>(*lane, time, *this, frame.release());
  }

  Link uplink;
  sim::TargetSocket<wire::DescriptorPtr, HostPort, sim::kOptional> from_host;
  HostOutput to_host;

 private:
  void arrive(wire::Descriptor* arrival) {
    wire::DescriptorPtr frame(arrival);
    sc_core::sc_time delay = sim::delay_until(context_.calendar.now());
    to_host->b_transport(frame, delay);
  }

  void send(wire::DescriptorPtr& frame, sc_core::sc_time& delay) {
    prepare_route(context_, *frame);
    uplink.carry(std::move(frame), sim::time_after(delay));
  }

  const Context& context_;
};

Fabric::Fabric(const sc_core::sc_module_name& name, sim::Calendar& calendar, Topology topology,
               FabricConfig config)
    : sc_module(name),
      topology_(std::move(topology)),
      config_(std::move(config)),
      routes_(topology_),
      context_{.calendar = calendar, .seed = config_.seed, .framing = config_.framing},
      script_(config_.drops) {
  if (!config_.switches.pfc.enabled) calendar.set_lookahead(config_.lookahead_ps);
  add_switches();
  for (NodeId host = 0; host < topology_.hosts; ++host) {
    const Cable& cable = topology_.cables[host];
    hosts_.push_back(std::make_unique<HostPort>(
        host, context_,
        Link(context_, cable.spec, switch_at(cable.upper).entrance(cable),
             topology_.latency_of(cable.upper))));
  }
  add_ports();
  add_faults();
  add_lanes();
}

// The latest first, for the reason that sim::ModuleStack gives.
Fabric::~Fabric() {
  while (!hosts_.empty()) hosts_.pop_back();
  while (!switches_.empty()) switches_.pop_back();
}

void Fabric::add_switches() {
  const SwitchConfig& config = config_.switches;
  if (config.pfc.enabled) deadlocks_ = std::make_unique<DeadlockWatch>(context_);
  NodeId node = topology_.hosts;
  for (const std::string& name : topology_.switch_names) {
    switches_.push_back(deadlocks_
                            ? std::make_unique<PfcSwitch>(name.c_str(), context_, config, routes_,
                                                          node, topology_, *deadlocks_)
                            : std::make_unique<Switch>(name.c_str(), context_, config, routes_,
                                                       node, topology_.hosts));
    ++node;
  }
}

void Fabric::add_ports() {
  std::vector<std::vector<std::pair<NodeId, const Cable*>>> peers(topology_.hosts +
                                                                  switches_.size());
  for (const Cable& cable : topology_.cables) {
    peers[cable.lower].emplace_back(cable.upper, &cable);
    peers[cable.upper].emplace_back(cable.lower, &cable);
  }
  std::size_t index = 0;
  for (NodeId node = topology_.hosts; node < peers.size(); ++node) {
    for (const auto& [peer, cable] : peers[node]) {
      const LinkSpec& spec = cable->spec;
      Link link = peer < topology_.hosts ? Link(context_, spec, *hosts_[peer], 0)
                                         : Link(context_, spec, switch_at(peer).entrance(*cable),
                                                topology_.latency_of(peer));
      switch_at(node).add_port(std::move(link), *cable, index++);
    }
  }
}

void Fabric::add_faults() {
  std::uint32_t set = 0;
  for (const auto& [from, to, faults] : config_.link_faults) {
    ++set;
    for (Link* const link : links_between(from, to)) {
      link->impairments().add(faults, sim::hash_of(config_.seed, from, to, set));
    }
  }
  for (const Outage& outage : config_.outages) {
    for (Link* const link : links_between(outage.from, outage.to)) link->impairments().add(outage);
  }
  for (NodeId host = 0; host < topology_.hosts; ++host) {
    const NodeId leaf = topology_.cables[host].upper;
    Link& last = switch_at(leaf).link(routes_.ports_towards(leaf, host).front());
    if (!script_.empty()) last.impairments().add(script_);
    if (can_strike(config_.trip_faults)) {
      last.impairments().add(config_.trip_faults, sim::hash_of(config_.seed, leaf, host, 0));
    }
  }
}

void Fabric::add_lanes() {
  std::vector<bool> has_faulty_input(topology_.hosts + switches_.size());
  for (const LinkFaults& faults : config_.link_faults) has_faulty_input[faults.to] = true;
  for (const Outage& outage : config_.outages) has_faulty_input[outage.to] = true;
  for (NodeId node = topology_.hosts; node < has_faulty_input.size(); ++node) {
    switch_at(node).add_lanes(has_faulty_input[node]);
  }
}

sim::Lane& Fabric::lane_of(std::uint32_t host) const { return *hosts_.at(host)->lane; }

std::vector<Link*> Fabric::links_between(NodeId from, NodeId to) {
  std::vector<Link*> links;
  if (from < topology_.hosts) {
    if (topology_.cables[from].upper == to) links.push_back(&hosts_[from]->uplink);
  } else if (from - topology_.hosts < switches_.size()) {
    Switch& node = switch_at(from);
    for (std::size_t port = 0; port < node.port_count(); ++port) {
      if (node.counters(port).peer == to) links.push_back(&node.link(port));
    }
  }
  if (links.empty()) {
    throw std::invalid_argument("no link leads from node " + std::to_string(from) + " to node " +
                                std::to_string(to));
  }
  return links;
}

Fabric::HostInput& Fabric::from_host(std::uint32_t host) { return hosts_.at(host)->from_host; }

Fabric::HostOutput& Fabric::to_host(std::uint32_t host) { return hosts_.at(host)->to_host; }

void Fabric::start_time() {
  context_.start_ps = context_.calendar.now();
  for (const auto& node : switches_) node->start_time();
}

std::vector<PortCounters> Fabric::counters() const {
  std::vector<PortCounters> all;
  for (const auto& node : switches_) {
    for (std::size_t port = 0; port < node->port_count(); ++port) {
      all.push_back(node->counters(port));
    }
  }
  return all;
}

}  // namespace uenic::fabric
