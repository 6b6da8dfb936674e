#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include <cstdint>
#include <optional>
#include <systemc>

#include "testbench/cosim/firmware_bus.hpp"
#include "tlm/nic/nic.hpp"

namespace uenic::testbench {

/// Plain calls to a NIC's sockets, for use from one SystemC thread.
class NicDriver : public sc_core::sc_module, public FirmwareBus {
 public:
  NicDriver(const sc_core::sc_module_name& name, nic::Nic& nic);

  void start_time();
  /// Returns at once if that time is past.
  void wait_until(std::uint64_t time_ns);
  void pause(std::uint64_t duration_ns);
  void finish();
  void resume() { nic_.resume(); }

  void receive(model::Frame frame) { frames_->b_transport(frame, delay_); }
  void send(model::Send send) { sends_->b_transport(send, delay_); }
  /// These two throw Mismatch if the NIC refuses the access.
  std::uint32_t read(std::uint32_t address) override;
  void write(std::uint32_t address, std::uint32_t data) override;
  /// Nothing if the NIC refuses it.
  std::optional<std::uint32_t> access(tlm::tlm_command command, std::uint32_t address,
                                      std::uint32_t data);

 private:
  std::uint32_t require(tlm::tlm_command command, std::uint32_t address, std::uint32_t data);

  nic::Nic& nic_;
  tlm_utils::simple_initiator_socket<NicDriver> registers_{"registers"};
  sim::InitiatorSocket<model::Frame> frames_{"frames"};
  sim::InitiatorSocket<model::Send> sends_{"sends"};
  sc_core::sc_time delay_;  // how far the calls have run ahead of the kernel
};

}  // namespace uenic::testbench
