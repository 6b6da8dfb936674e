#include "app/run/hosts/node.hpp"

#include <fmt/format.h>

#include "testbench/scenario/fit/path_times.hpp"
#include "tlm/fabric/addresses.hpp"
#include "tlm/host/peer_route.hpp"

namespace uenic::app {
namespace {

host::HostConfig host_config_of(const Cluster& cluster, std::uint32_t host) {
  const testbench::Scenario& scenario = cluster.options.scenario;
  return {.connections = scenario.settings.hw.connections,
          .mtu_bytes = scenario.settings.nic.mtu_bytes,
          .moves_data = scenario.check_payload,
          .read_timeout = cluster.give_up_ps,
          .idle_timeout = scenario.idle_timeout_ns.value * sim::kNanosecond,
          .seed = scenario.fabric.seed,
          .is_native = is_native(scenario.settings),
          .syn_lifetime = scenario.settings.ack.linger_ns.value * sim::kNanosecond,
          .answers_reads = cluster.read_targets.contains(host)};
}

}  // namespace

Node::Node(const sc_core::sc_module_name& name, std::uint32_t host, const Cluster& cluster)
    : sc_module(name),
      host_(host),
      cluster_(cluster),
      nic_(cluster.options, cluster.options.engine_of(host), cluster.simulation, &cluster.calendar,
           fmt::format("waves-host{}.fst", host)),
      firmware_("firmware", cluster.firmware, nic_, host),
      engine_("engine", cluster.calendar, *nic_, *this, host_config_of(cluster, host),
              &cluster.observer) {
  nic_->set_receive_buffer({cluster.observer, cluster.options.settings.nic.line_rate_mbps,
                            cluster.options.scenario.fabric.switches.pfc.enabled});
  firmware_.on_connection_failed = [this](const uenic_failure& failure) {
    const bool timed_out =
        failure.cause == static_cast<std::uint32_t>(model::ErrorCause::kRetryLimit);
    engine_.fail(static_cast<std::uint16_t>(failure.slot),
                 timed_out ? host::Status::kRetryLimit : host::Status::kRefused);
  };
}

void Node::boot(const std::function<void()>& on_ready) {
  const wire::IpAddress address = fabric::host_address(host_);
  firmware_.boot([] {});
  firmware_.request_with(UENIC_SET_ADDRESS, testbench::route_to(fabric::mac_of(address), address),
                         [on_ready](const testbench::FirmwareAnswer& /*answer*/) { on_ready(); });
}

void Node::open(std::uint16_t slot, std::uint16_t pdcid, wire::Psn start_psn, std::uint16_t entropy,
                const host::Peer& peer) {
  if (on_open) on_open(pdcid, peer.flow);
  uenic_route route = host::route_of(peer, entropy);
  // Every connection gets its own, since `auto` can be chosen while it is open.
  route.rtt_target_ns = testbench::path_target_ns(cluster_.options.settings, cluster_.routes, host_,
                                                  fabric::host_of(peer.address));
  firmware_.request_with(UENIC_CONNECT, uenic_connect_command{route, start_psn, pdcid, slot},
                         [this, slot](const testbench::FirmwareAnswer& answer) {
                           if (answer.status != UENIC_OK)
                             engine_.fail(slot, host::Status::kNoConnection);
                         });
}

void Node::close(std::uint16_t pdcid) {
  firmware_.request_with(UENIC_DISCONNECT, std::uint32_t{pdcid});
}

}  // namespace uenic::app
