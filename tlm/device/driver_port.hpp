#pragma once

#include <tlm_utils/simple_target_socket.h>

#include <array>
#include <deque>
#include <optional>
#include <set>

#include "tlm/host/work_queues.hpp"
#include "uenic/device_regs.h"
#include "uenic/model/csr.hpp"

namespace uenic::device {

/// The registers of uenic/device_regs.h in front of the work queues, and the interrupt.
class DriverPort : public sc_core::sc_module {
 public:
  tlm_utils::simple_target_socket<DriverPort> socket{"socket"};
  sc_core::sc_out<bool> irq{"irq"};

  SC_HAS_PROCESS(DriverPort);
  DriverPort(const sc_core::sc_module_name& name, host::WorkQueues& queues,
             const model::Csr& transport, bool is_v6, const sc_core::sc_time& latency);

  void complete(const host::Completion& completion);

 private:
  static constexpr std::uint32_t kFirstArgument = UENIC_DEVICE_CONNECTION;
  static constexpr std::uint32_t kLastArgument = UENIC_DEVICE_ENDPOINT;

  void transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  unsigned debug_transport(tlm::tlm_generic_payload& payload);
  tlm::tlm_response_status access(tlm::tlm_generic_payload& payload);
  [[nodiscard]] std::optional<std::uint32_t> read(std::uint64_t address) const;
  [[nodiscard]] std::uint32_t* argument_at(std::uint64_t address);
  [[nodiscard]] std::uint32_t argument(std::uint32_t address) const;
  [[nodiscard]] std::uint64_t long_argument(std::uint32_t address) const;

  /// Nothing if a part is too wide.
  [[nodiscard]] std::optional<host::Addressing> addressing() const;
  uenic_device_result execute(std::uint32_t command);
  uenic_device_result connect();
  uenic_device_result post(host::Operation operation);
  void update_interrupt() { irq.write(irq_enabled_ && !completions_.empty()); }

  host::WorkQueues& queues_;
  const model::Csr& transport_;
  bool is_v6_;
  sc_core::sc_time latency_;
  std::array<std::uint32_t, (kLastArgument - kFirstArgument) / 4 + 1> arguments_{};
  uenic_device_result result_ = UENIC_DEVICE_ACCEPTED;
  bool irq_enabled_ = false;
  std::set<host::ConnectionId> connections_;
  std::deque<host::Completion> completions_;
  sc_core::sc_event changed_;
};

}  // namespace uenic::device
