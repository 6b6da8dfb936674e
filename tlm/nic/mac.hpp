#pragma once

#include <algorithm>

#include "tlm/sim/time.hpp"
#include "tlm/wire/descriptor.hpp"

namespace uenic::nic {

/// The time that frames take on the line. A frame starts with its first beat, and so cannot end
/// before its last.
class Mac {
 public:
  explicit Mac(wire::Framing framing) : framing_(framing) {}

  [[nodiscard]] sim::Picos free_at() const { return free_at_; }

  /// Returns when the last bit leaves.
  sim::Picos send(const wire::Descriptor& frame, std::uint32_t rate_mbps, sim::Picos first_beat,
                  sim::Picos beats_end) {
    const sim::Picos duration = sim::line_time(framing_.line_bytes(frame), std::max(rate_mbps, 1U));
    return free_at_ = std::max(std::max(first_beat, free_at_) + duration, beats_end);
  }

 private:
  wire::Framing framing_;
  sim::Picos free_at_ = 0;
};

}  // namespace uenic::nic
