#include "app/run/compare/conditions.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "testbench/scenario/fit/datapath.hpp"
#include "testbench/scenario/fit/path_times.hpp"

namespace uenic::app {
namespace {

using Amount = std::optional<std::uint64_t>;

Amount nic_latency_ns(const testbench::Scenario& scenario) {
  const config::Settings& settings = scenario.settings;
  return testbench::has_timed_datapath(settings)
             ? testbench::time_in_nics(settings) / 2 / sim::kNanosecond
             : settings.nic.latency_ns.value;
}

Amount nic_rate_mbps(const testbench::Scenario& scenario) {
  const config::Settings& settings = scenario.settings;
  if (!testbench::has_timed_datapath(settings)) return settings.nic.line_rate_mbps;
  return std::min<std::uint64_t>(
      settings.nic.line_rate_mbps,
      static_cast<std::uint64_t>(testbench::datapath_mbps(settings, nic::sending_cycles)));
}

template <std::uint32_t config::Settings::Hw::*Size>
Amount size_of_uet(const testbench::Scenario& scenario) {
  return uses_roce(scenario.settings) ? Amount() : scenario.settings.hw.*Size;
}

Amount port_buffer_bytes(const testbench::Scenario& scenario) {
  if (!scenario.fabric.switches.pfc.enabled) return scenario.buffer_bytes.value;
  return std::uint64_t{scenario.pfc.xoff_bytes.value} + scenario.pfc.headroom_bytes.value;
}

/// A lossless switch counts bytes by the port that they came in by, so all may wait in one queue.
Amount queue_limit_bytes(const testbench::Scenario& scenario) {
  const fabric::PfcConfig& pfc = scenario.fabric.switches.pfc;
  if (!pfc.enabled) return scenario.buffer_bytes.value;
  const fabric::Topology& topology = scenario.topology;
  std::vector<std::uint64_t> ports(topology.hosts + topology.switches());
  for (const fabric::Cable& cable : topology.cables) {
    ++ports[cable.lower];
    ++ports[cable.upper];
  }
  const std::uint64_t feeders = std::ranges::max(ports) - 1;
  return std::min<std::uint64_t>(feeders * pfc.xoff_bytes, pfc.shared_bytes) +
         std::min<std::uint64_t>(feeders * scenario.pfc.headroom_bytes.value,
                                 pfc.shared_headroom_bytes);
}

constexpr auto kConditions = std::to_array<Condition>({
    {"nic_latency_ns", "NIC latency, ns", nic_latency_ns},
    {"nic_rate_mbps", "NIC's highest rate, Mb/s", nic_rate_mbps},
    {"window_packets", "in flight a connection, packets",
     size_of_uet<&config::Settings::Hw::window>},
    {"pool_packets", "in flight a NIC, packets", size_of_uet<&config::Settings::Hw::packet_pool>},
    {"connections", "connections a NIC", size_of_uet<&config::Settings::Hw::connections>},
    {"port_buffer_bytes", "buffer a switch port, bytes", port_buffer_bytes},
    {"queue_limit_bytes", "one queue can hold, bytes", queue_limit_bytes},
});

}  // namespace

std::span<const Condition> conditions() { return kConditions; }

}  // namespace uenic::app
