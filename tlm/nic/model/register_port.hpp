#pragma once

#include "tlm/nic/model/event_arbiter.hpp"
#include "tlm/sim/fifo.hpp"

namespace uenic::nic {

/// The time that register accesses take, as in the RTL's axi_lite_port. Each write is an event.
class RegisterPort {
 public:
  RegisterPort(ModelCore& core, EventArbiter& arbiter) : core_(core), arbiter_(arbiter) {}

  // As Nic has them.
  bool write(const model::Write& write, sc_core::sc_time& delay);
  std::optional<std::uint32_t> read(std::uint32_t address, sc_core::sc_time& delay);
  void post_write(const model::Write& write, sim::Picos time);

  /// Issues the writes that came ahead of their time, so that no later input overtakes them.
  void drain() { issue_until(sim::kNever); }

 private:
  /// Returns when the arbiter is free again.
  sim::Picos issue(const model::Write& write, sim::Picos time);
  void issue_until(sim::Picos time);
  void on_due() { issue_until(core_.calendar().now()); }

  ModelCore& core_;
  EventArbiter& arbiter_;
  sim::Picos doorbell_free_at_ = 0;
  sim::Fifo<std::pair<sim::Picos, model::Write>> later_writes_;
  sim::Alarm<RegisterPort, &RegisterPort::on_due> due_{core_.calendar(), *this};
};

}  // namespace uenic::nic
