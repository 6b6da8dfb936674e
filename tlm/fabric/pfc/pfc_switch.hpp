#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "tlm/fabric/pfc/pfc_port.hpp"
#include "tlm/fabric/switch.hpp"

namespace uenic::fabric {

/// A switch with priority flow control. It has ports of its own kind, so that a fabric without PFC
/// pays nothing for it.
class PfcSwitch : public Switch {
 public:
  PfcSwitch(const sc_core::sc_module_name& name, Context& context, const SwitchConfig& config,
            const Routes& routes, NodeId node, const Topology& topology, DeadlockWatch& deadlocks);

  Receiver& entrance(const Cable& cable) override;
  void add_port(Link link, const Cable& cable, std::size_t index) override;
  [[nodiscard]] std::size_t port_count() const override { return ports_.size(); }
  Link& link(std::size_t port) override { return ports_[port]->link(); }
  void add_lanes(bool has_faulty_input) override;
  void start_time() override;
  [[nodiscard]] PortCounters counters(std::size_t port) const override {
    return ports_[port]->counters();
  }

  /// Its own reports; all else comes by an entrance.
  void receive(wire::DescriptorPtr frame) override { forward(std::move(frame), nullptr); }

 private:
  /// Tells the switch by which port a frame came.
  struct Entrance : Receiver {
    void receive(wire::DescriptorPtr frame) override;
    void receive_at(sim::Picos time, wire::DescriptorPtr frame) override;
    void arrive(wire::Descriptor* frame) { receive(wire::DescriptorPtr(frame)); }

    PfcSwitch* owner = nullptr;
    PfcPort* port = nullptr;
  };

  void forward(wire::DescriptorPtr frame, PfcPort* ingress);
  [[nodiscard]] PfcPort::Peer describe_peer(const Cable& cable) const;

  const Topology& topology_;
  PfcPort::Shared shared_;
  std::vector<std::unique_ptr<PfcPort>> ports_;
  std::unordered_map<const Cable*, Entrance> entrances_;
};

}  // namespace uenic::fabric
