#include "tlm/nic/model/tx_port.hpp"

#include <algorithm>

namespace uenic::nic {
namespace {

constexpr unsigned kTurnCycles = 32;  // at least those from a turn to its frame

}  // namespace

sim::Picos TxPort::transmit(wire::DescriptorPtr frame, sim::Picos ready) {
  const sim::Picos first_beat = std::max(ready, core_.last_edge(mac_.free_at()));
  const sim::Picos beats_end =
      first_beat + core_.cycles(core_.hardware().beats(frame->frame_bytes));
  const sim::Picos last_bit =
      mac_.send(*frame, core_.config().line_rate_mbps, first_beat, beats_end);
  core_.put_on_line(std::move(frame), last_bit + core_.fixed_latency().value_or(0));
  if (!core_.fixed_latency()) return beats_end;
  // With no pipeline to fill, a packet is chosen when the line is free for it.
  return std::max(beats_end + kTurnCycles, last_bit) - kTurnCycles;
}

}  // namespace uenic::nic
