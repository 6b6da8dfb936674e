#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <systemc>

#include "app/run/run.hpp"
#include "testbench/firmware/firmware_system.hpp"
#include "tlm/fabric/routes.hpp"
#include "tlm/host/host_engine.hpp"

namespace uenic::app {

/// What all hosts of a run share.
struct Cluster {
  const ScenarioOptions& options;
  const fabric::Routes& routes;
  sim::Calendar& calendar;
  testbench::Simulation& simulation;
  const testbench::FirmwareContext& firmware;
  host::Observer& observer;
  sim::Picos give_up_ps;  ///< no sender goes longer than this without progress or an error
  std::set<std::uint32_t> read_targets;
};

/// One host: its NIC, the firmware that runs that, and the host engine.
class Node : public sc_core::sc_module, private host::ConnectionControl {
 public:
  Node(const sc_core::sc_module_name& name, std::uint32_t host, const Cluster& cluster);

  /// `on_ready` is called from the calendar.
  void boot(const std::function<void()>& on_ready);

  testbench::NicInstance& nic() { return nic_; }
  testbench::FirmwareSystem& firmware() { return firmware_; }
  host::HostEngine& engine() { return engine_; }

  /// If set, it learns which flow each connection id stands for.
  std::function<void(std::uint16_t pdcid, std::uint32_t flow)> on_open;

 private:
  void open(std::uint16_t slot, std::uint16_t pdcid, wire::Psn start_psn, std::uint16_t entropy,
            const host::Peer& peer) override;
  void close(std::uint16_t pdcid) override;

  std::uint32_t host_;
  const Cluster& cluster_;
  testbench::NicInstance nic_;
  testbench::FirmwareSystem firmware_;
  host::HostEngine engine_;
};

}  // namespace uenic::app
