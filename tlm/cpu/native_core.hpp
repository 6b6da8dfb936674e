#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <vector>

#include "firmware/firmware.h"
#include "tlm/cpu/core.hpp"
#include "tlm/sim/calendar.hpp"

namespace uenic::cpu {

/// Runs the project's firmware as compiled for this machine, for as long as the interrupt is high.
/// Instructions take no time; bus accesses do.
class NativeCore : public Core {
 public:
  struct Options {
    std::uint32_t lookup_rows = 0;  ///< the NIC's, of which the firmware keeps a copy
    std::function<void(std::exception_ptr)> on_failure;
    /// Then it needs a thread of its own, which thousands of model NICs are better without.
    bool bus_waits = false;
  };

  SC_HAS_PROCESS(NativeCore);
  NativeCore(const sc_core::sc_module_name& name, sim::Calendar& calendar, Options options);

  void set_interrupt(bool level, sim::Picos time) override;
  [[nodiscard]] std::string place() const override { return "in the native firmware"; }

 private:
  /// Throws FirmwareFault on a bus error.
  std::uint32_t access(tlm::tlm_command command, std::uint32_t address, std::uint32_t data);
  /// Returns whether the firmware is still alive.
  bool handle();
  void serve();
  void run();

  sim::Calendar& calendar_;
  Options options_;
  uenic_bus firmware_bus_;
  std::vector<std::uint32_t> lookup_entries_;
  uenic_firmware firmware_{};
  bool level_ = false;
  bool is_awake_ = false;
  sim::Picos time_ = 0;  // the firmware's own
  sc_core::sc_event woken_;
};

}  // namespace uenic::cpu
