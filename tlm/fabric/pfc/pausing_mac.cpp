#include "tlm/fabric/pfc/pausing_mac.hpp"

#include <algorithm>
#include <utility>

namespace uenic::fabric {

void PausingMac::send(wire::DescriptorPtr& frame, sc_core::sc_time& delay) {
  const sim::Picos first_bit_ps = sim::time_after(delay) - duration_of(*frame);
  std::deque<Waiting>& queue = frame->headers.ip.dscp >= wire::kDscpControl ? control_ : data_;
  queue.push_back({std::move(frame), first_bit_ps});
  alarm_.set(start_of(queue));
}

void PausingMac::receive(wire::DescriptorPtr& frame, sc_core::sc_time& delay) {
  if (!frame->is_pause()) return to_nic->b_transport(frame, delay);
  if (!frame->bad_fcs) pauses_.obey(wire::read_pause(*frame), calendar_.now());
  alarm_.set(std::min(start_of(control_), start_of(data_)));
}

sim::Picos PausingMac::start_of(const std::deque<Waiting>& queue) const {
  if (queue.empty()) return sim::kNever;
  const auto& [frame, first_bit_ps] = queue.front();
  return std::max(
      {first_bit_ps, free_at_ps_, pauses_.until(wire::priority_of(frame->headers.ip.dscp))});
}

// A NIC can tell of a frame after its first bit, so a start can be a little in the past.
void PausingMac::serve() {
  std::deque<Waiting>& queue = start_of(control_) <= calendar_.now() ? control_ : data_;
  if (const sim::Picos start_ps = start_of(queue); start_ps <= calendar_.now()) {
    wire::DescriptorPtr frame = std::move(queue.front().frame);
    queue.pop_front();
    free_at_ps_ = std::max(start_ps + duration_of(*frame), calendar_.now());
    sc_core::sc_time delay = sim::delay_until(free_at_ps_);
    line_out->b_transport(frame, delay);
  }
  alarm_.set(std::min(start_of(control_), start_of(data_)));
}

}  // namespace uenic::fabric
