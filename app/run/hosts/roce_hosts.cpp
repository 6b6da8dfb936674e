#include "app/run/hosts/roce_hosts.hpp"

#include <fmt/format.h>

#include "tlm/config/input_error.hpp"
#include "tlm/fabric/addresses.hpp"

namespace uenic::app {

void refuse_beyond_roce(const ScenarioOptions& options) {
  const testbench::Scenario& scenario = options.scenario;
  if (options.rtl_nics() != 0) {
    throw InputError(
        "transport = roce is in the model only, not in the RTL. Use --engine tlm, or "
        "transport=uet.");
  }
  const auto refuse_if = [](bool is_asked_for, std::string_view what) {
    if (!is_asked_for) return;
    throw InputError(fmt::format(
        "{} is for the UET NIC and its firmware. Leave it out, or use transport=uet.", what));
  };
  refuse_if(options.firmware.image != nullptr, "--firmware");
  refuse_if(options.firmware.trace_registers, "--trace-registers");
  refuse_if(options.control_socket.has_value(), "--control");
  refuse_if(!options.event_logs.empty(), "--events");
  refuse_if(!options.perfetto_hosts.empty(), "--perfetto");
  if (!scenario.ethtool.empty()) refuse_if(true, scenario.ethtool.front().place + ": [[ethtool]]");
}

roce::RoceNic& RoceHosts::add_nic(sim::ModuleStack& modules) {
  const auto host = static_cast<std::uint32_t>(nics_.size());
  const wire::IpAddress address = fabric::host_address(host);
  return *nics_.emplace_back(&modules.add<roce::RoceNic>(
      fmt::format("host{}", host), calendar_, plan_.nic, address, fabric::mac_of(address),
      [this](const wire::IpAddress& peer) -> roce::RoceNic& {
        return *nics_[fabric::host_of(peer)];
      },
      observer_));
}

void RoceHosts::start() {
  for (const testbench::Stall& stall : plan_.stalls) {
    calendar_.at<&RoceHosts::begin>(calendar_.now() + stall.start_ps, *this, &stall);
  }
}

void RoceHosts::begin(const testbench::Stall* stall) {
  nics_[stall->host]->stall_until(calendar_.now() + stall->duration_ps);
}

}  // namespace uenic::app
