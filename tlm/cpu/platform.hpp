#pragma once

#include <tlm_utils/passthrough_target_socket.h>
#include <tlm_utils/simple_initiator_socket.h>

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "firmware/mailbox.h"
#include "tlm/cpu/core.hpp"
#include "tlm/cpu/platform_log.hpp"
#include "tlm/nic/nic.hpp"
#include "tlm/sim/fifo.hpp"

namespace uenic::cpu {

/// The firmware's bus, as firmware/platform.h has it: the NIC's registers, the mailbox and the
/// console. It also joins their interrupts into the core's one.
class Platform : public sc_core::sc_module {
 public:
  /// A whole message from the firmware, header first. It is called from the calendar, at the time
  /// of the last word.
  using OnMessage = std::function<void(std::span<const std::uint32_t>)>;

  /// `log` may be null.
  Platform(const sc_core::sc_module_name& name, sim::Calendar& calendar, Core& core, nic::Nic& nic,
           std::uint32_t host, PlatformLog* log, OnMessage on_message);

  void post(uenic_message_kind kind, std::span<const std::uint32_t> body);
  /// Writes out a console line that has no end.
  void flush_console();

 private:
  void transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  bool read(tlm::tlm_generic_payload& payload);
  bool write(const tlm::tlm_generic_payload& payload, sim::Picos time);
  void deliver();
  void on_nic_interrupt(bool& level, sc_core::sc_time& delay);
  void update_interrupt();

  tlm_utils::passthrough_target_socket<Platform> bus_{"bus"};
  tlm_utils::simple_initiator_socket<Platform> registers_{"registers"};
  sim::TargetSocket<bool, Platform> nic_interrupt_{"nic_interrupt", *this,
                                                   &Platform::on_nic_interrupt};

  sim::Calendar& calendar_;
  Core& core_;
  const nic::Nic& nic_;
  std::uint32_t host_;
  PlatformLog* log_;
  OnMessage on_message_;
  sim::Fifo<std::uint32_t> inbox_;
  std::vector<std::uint32_t> outbox_;
  sim::Fifo<std::vector<std::uint32_t>> messages_;  // whole, and on the calendar
  std::string console_line_;
  bool nic_level_ = false;
  bool level_ = false;
};

}  // namespace uenic::cpu
