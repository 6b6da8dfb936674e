#pragma once

#include <functional>
#include <span>

#include "tlm/config/setup.hpp"
#include "tlm/cpu/native_core.hpp"
#include "tlm/cpu/platform.hpp"
#include "tlm/host/ports.hpp"

namespace uenic::device {

/// The project's firmware on the native core. It boots at time zero, and then starts the NIC's
/// clock.
class EmbeddedFirmware : public sc_core::sc_module, public host::ConnectionControl {
 public:
  EmbeddedFirmware(const sc_core::sc_module_name& name, sim::Calendar& calendar, nic::Nic& nic,
                   const config::Settings& settings, std::uint64_t mac,
                   const wire::IpAddress& address);

  /// As HostEngine::fail() takes it.
  std::function<void(std::uint16_t slot, host::Status)> on_failure;

  void open(std::uint16_t slot, std::uint16_t pdcid, wire::Psn start_psn, std::uint16_t entropy,
            const host::Peer& peer) override;
  void close(std::uint16_t pdcid) override;

 private:
  void start_of_simulation() override;
  void take(std::span<const std::uint32_t> message);

  nic::Nic& nic_;
  uenic_boot_command boot_;
  uenic_route own_address_;
  cpu::NativeCore core_;
  cpu::Platform platform_;
  sim::Fifo<std::uint16_t> opening_;  // the slot of each connect that has no answer yet
};

}  // namespace uenic::device
