#pragma once

#include <algorithm>

#include "tlm/sim/time.hpp"
#include "tlm/wire/descriptor.hpp"

namespace uenic::nic {

/// The time that frames take on the line. A frame starts with its first beat, and so cannot end
/// before its last.
class Mac {
 public:
  [[nodiscard]] sim::Picos free_at() const { return free_at_; }

  /// Returns when the last bit leaves.
  sim::Picos send(std::uint32_t frame_bytes, std::uint32_t rate_mbps, sim::Picos first_beat,
                  sim::Picos beats_end) {
    const sim::Picos duration =
        sim::line_time(wire::line_bytes(frame_bytes), std::max(rate_mbps, 1U));
    return free_at_ = std::max(std::max(first_beat, free_at_) + duration, beats_end);
  }

 private:
  sim::Picos free_at_ = 0;
};

}  // namespace uenic::nic
