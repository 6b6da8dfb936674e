#pragma once

#include <deque>
#include <systemc>

#include "tlm/fabric/pfc/pause_state.hpp"
#include "tlm/sim/calendar.hpp"
#include "tlm/sim/sockets.hpp"

namespace uenic::fabric {

/// Obeys pause frames on behalf of a NIC that has no input for them. What the NIC sends meanwhile
/// waits here, so only its windows hold it back.
class PausingMac : public sc_core::sc_module {
 public:
  sim::TargetSocket<wire::DescriptorPtr, PausingMac> from_nic{"from_nic", *this, &PausingMac::send};
  sim::InitiatorSocket<wire::DescriptorPtr> to_nic{"to_nic"};
  sim::InitiatorSocket<wire::DescriptorPtr> line_out{"line_out"};
  sim::TargetSocket<wire::DescriptorPtr, PausingMac> line_in{"line_in", *this,
                                                             &PausingMac::receive};

  PausingMac(const sc_core::sc_module_name& name, sim::Calendar& calendar, std::uint32_t rate_mbps,
             wire::Framing framing)
      : sc_module(name),
        calendar_(calendar),
        rate_mbps_(rate_mbps),
        framing_(framing),
        pauses_(rate_mbps) {}

 private:
  struct Waiting {
    wire::DescriptorPtr frame;
    sim::Picos first_bit_ps;  // as the NIC meant it
  };

  void send(wire::DescriptorPtr& frame, sc_core::sc_time& delay);
  void receive(wire::DescriptorPtr& frame, sc_core::sc_time& delay);
  void serve();
  [[nodiscard]] sim::Picos start_of(const std::deque<Waiting>& queue) const;
  [[nodiscard]] sim::Picos duration_of(const wire::Descriptor& frame) const {
    return sim::line_time(framing_.line_bytes(frame), rate_mbps_);
  }

  sim::Calendar& calendar_;
  std::uint32_t rate_mbps_;
  wire::Framing framing_;
  PauseTimers pauses_;
  std::deque<Waiting> control_;
  std::deque<Waiting> data_;
  sim::Picos free_at_ps_ = 0;
  sim::Alarm<PausingMac, &PausingMac::serve> alarm_{calendar_, *this};
};

}  // namespace uenic::fabric
