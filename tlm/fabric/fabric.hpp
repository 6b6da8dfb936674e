#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <systemc>
#include <tlm>
#include <vector>

#include "tlm/fabric/context.hpp"
#include "tlm/fabric/fabric_config.hpp"
#include "tlm/fabric/faults/drop_script.hpp"
#include "tlm/fabric/routes.hpp"
#include "tlm/sim/sockets.hpp"

namespace uenic::fabric {

class DeadlockWatch;
class Link;
class Switch;

/// The links and switches of a topology. A host whose sockets are unbound must get no frame.
class Fabric : public sc_core::sc_module {
 public:
  using HostInput =
      tlm::tlm_target_socket<32, sim::Protocol<wire::DescriptorPtr>, 1, sim::kOptional>;
  using HostOutput = sim::InitiatorSocket<wire::DescriptorPtr, sim::kOptional>;

  /// Throws std::invalid_argument if Routes does, or for a fault on a link that is not there.
  Fabric(const sc_core::sc_module_name& name, sim::Calendar& calendar, Topology topology,
         FabricConfig config);
  ~Fabric() override;

  /// Takes the frame. The annotated time is when its last bit leaves the host, which keeps to the
  /// line's rate itself. Those times need not be in order.
  HostInput& from_host(std::uint32_t host);
  /// Called from the calendar when a frame's last bit arrives, which is the annotated time.
  HostOutput& to_host(std::uint32_t host);

  /// Where frames reach the host.
  [[nodiscard]] sim::Lane& lane_of(std::uint32_t host) const;

  /// Outages, busy times, the observer's times and the switches' clocks count from now.
  void start_time();
  void set_observer(Observer* observer) {
    context_.observer = observer;
    context_.shows_depths = observer != nullptr && observer->wants_depths();
  }

  /// Of every switch's egress ports, by switch and port, as of the calendar's now().
  [[nodiscard]] std::vector<PortCounters> counters() const;
  /// Every frame lost anywhere, by cause.
  [[nodiscard]] const std::array<std::uint64_t, kNumLossCauses>& losses() const {
    return context_.losses;
  }
  /// Indices of the scripted drops that have hit no frame.
  [[nodiscard]] std::vector<std::size_t> unused_drops() const { return script_.unused(); }
  [[nodiscard]] const Topology& topology() const { return topology_; }
  [[nodiscard]] const Routes& routes() const { return routes_; }

 private:
  class HostPort;

  Switch& switch_at(NodeId node) { return *switches_[node - topology_.hosts]; }
  void add_switches();
  void add_ports();
  void add_faults();
  void add_lanes();
  /// At least one.
  std::vector<Link*> links_between(NodeId from, NodeId to);

  const Topology topology_;
  const FabricConfig config_;
  const Routes routes_;
  Context context_;
  DropScript script_;
  std::unique_ptr<DeadlockWatch> deadlocks_;  // with PFC
  std::vector<std::unique_ptr<Switch>> switches_;
  std::vector<std::unique_ptr<HostPort>> hosts_;
};

}  // namespace uenic::fabric
