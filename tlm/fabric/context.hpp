#pragma once

#include <array>
#include <cstdint>

#include "tlm/fabric/observer.hpp"
#include "tlm/sim/calendar.hpp"

namespace uenic::fabric {

/// What all the parts of one fabric share.
struct Context {
  sim::Calendar& calendar;
  std::uint64_t seed = 0;
  sim::Picos start_ps = 0;
  Observer* observer = nullptr;
  std::array<std::uint64_t, kNumLossCauses> losses{};

  [[nodiscard]] sim::Picos elapsed_ps() const { return calendar.now() - start_ps; }

  void count_loss(LossCause cause, const wire::Descriptor& frame) {
    ++losses[static_cast<std::size_t>(cause)];
    if (observer != nullptr) observer->on_loss(elapsed_ps(), cause, frame);
  }
};

}  // namespace uenic::fabric
