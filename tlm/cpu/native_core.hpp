#pragma once

#include <cstdint>
#include <exception>
#include <functional>

#include "tlm/cpu/core.hpp"
#include "tlm/sim/calendar.hpp"

namespace uenic::cpu {

/// Runs firmware that was compiled for this machine: its handler is called while the interrupt is
/// high. Instructions take no time; bus accesses do.
class NativeCore : public Core {
 public:
  struct Options {
    std::function<void()> handler;
    std::function<void(std::exception_ptr)> on_failure;
    /// Then it needs a thread of its own, which thousands of model NICs are better without.
    bool bus_waits = false;
  };

  SC_HAS_PROCESS(NativeCore);
  NativeCore(const sc_core::sc_module_name& name, sim::Calendar& calendar, Options options);

  void set_interrupt(bool level, sim::Picos time) override;
  [[nodiscard]] std::string place() const override { return "in the native firmware"; }

  /// For the handler. Both throw FirmwareFault on a bus error.
  std::uint32_t read(std::uint32_t address) { return access(tlm::TLM_READ_COMMAND, address, 0); }
  void write(std::uint32_t address, std::uint32_t data) {
    access(tlm::TLM_WRITE_COMMAND, address, data);
  }

 private:
  std::uint32_t access(tlm::tlm_command command, std::uint32_t address, std::uint32_t data);
  /// Returns whether the firmware is still alive.
  bool handle();
  void serve();
  void run();

  sim::Calendar& calendar_;
  Options options_;
  bool level_ = false;
  bool is_awake_ = false;
  sim::Picos time_ = 0;  // the handler's own
  sc_core::sc_event woken_;
};

}  // namespace uenic::cpu
