#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <systemc>
#include <unordered_map>
#include <vector>

#include "tlm/fabric/egress_port.hpp"
#include "tlm/fabric/routes.hpp"

namespace uenic::fabric {

/// Sets the fields by which switches forward a frame; called once, where it enters the fabric.
void prepare_route(const Context& context, wire::Descriptor& frame);

/// Store and forward, with queues at the egress only.
class Switch : public sc_core::sc_module, public Receiver {
 public:
  Switch(const sc_core::sc_module_name& name, Context& context, const SwitchConfig& config,
         const Routes& routes, NodeId node, std::uint32_t hosts);

  /// Where the link that arrives on that cable ends.
  virtual Receiver& entrance(const Cable& /*cable*/) { return *this; }
  /// Ports are added in the order of their numbers. `index` is the place in Fabric::counters().
  virtual void add_port(Link link, const Cable& cable, std::size_t index);
  [[nodiscard]] virtual std::size_t port_count() const { return ports_.size(); }
  virtual Link& link(std::size_t port) { return ports_[port]->link(); }
  /// Busy times count from now on.
  virtual void start_time();
  [[nodiscard]] virtual PortCounters counters(std::size_t port) const {
    return ports_[port]->counters();
  }

  /// Once it has all its ports. Unless they act on each other, each gets a lane of its own.
  virtual void add_lanes(bool has_faulty_input);

  void receive(wire::DescriptorPtr frame) override;
  void receive_at(sim::Picos time, wire::DescriptorPtr frame) override;

 protected:
  [[nodiscard]] std::uint32_t port_for(const wire::Descriptor& frame) const;
  void lose_unroutable(wire::Descriptor* frame);
  /// The fields that name the next port to be added.
  [[nodiscard]] PortCounters next_identity(const Cable& cable) const;
  [[nodiscard]] PortPlace place_of(const Cable& cable) const {
    return {cable.queue_scale, cable.lower < hosts_};
  }
  auto reporter() { return std::bind_front(&Switch::send_report, this); }

 private:
  bool send_report(std::uint32_t host, const wire::NpmRecord& record);

  Context& context_;
  const SwitchConfig& config_;
  const Routes& routes_;
  NodeId node_;
  std::uint32_t hosts_;
  std::uint64_t salt_;
  std::vector<std::unique_ptr<EgressPort>> ports_;
  std::vector<std::pair<EgressPort*, sim::Lane*>> hops_;           // of each port
  std::unordered_map<std::uint32_t, std::uint64_t> reports_sent_;  // to each host
};

}  // namespace uenic::fabric
