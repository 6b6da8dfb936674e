#pragma once

#include <cstdint>
#include <vector>

#include "app/run/delivery_check.hpp"
#include "app/run/limits/spurious_resends.hpp"
#include "app/run/limits/wait_meter.hpp"

namespace uenic::app {

/// Fills in a result's `measured`, and at the end its `limits`. Times count from the run's start.
class LimitMeter {
 public:
  LimitMeter(const testbench::Scenario& scenario, RunResult& result, const DeliveryCheck& check);

  WaitMeter& waits() { return waits_; }

  void on_resend(const wire::Label& label, sim::Picos time);
  void on_resend_taken(const wire::Label& label, sim::Picos time) {
    resends_.on_resend_taken(label, time);
  }
  void on_place(const wire::Label& label) { go_backs_.on_taken(label); }
  void on_turned_away(const model::Receipt& receipt, const wire::Label& label, sim::Picos time);
  void on_receive_peak(std::uint32_t bytes);
  void on_mark(std::size_t port, const wire::Descriptor& frame);
  void on_trim(const wire::Descriptor& frame, sim::Picos time);
  void on_loss(fabric::LossCause cause, const wire::Descriptor& frame, sim::Picos time);

  /// The result has its flows, ports and losses by now.
  void stop();

 private:
  void note(const wire::Label& label, Incident incident);

  const testbench::Scenario& scenario_;
  RunResult& result_;
  const DeliveryCheck& check_;
  std::vector<bool> joins_switches_;  // by port; empty if flows are sprayed
  WaitMeter waits_;
  SpuriousResends resends_;
  SpuriousGoBacks go_backs_;
};

}  // namespace uenic::app
