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
  wire::Framing framing;
  sim::Picos start_ps = 0;
  Observer* observer = nullptr;
  bool shows_depths = false;  ///< the observer wants them
  std::array<std::uint64_t, kNumLossCauses> losses{};

  [[nodiscard]] sim::Picos elapsed_ps() const { return calendar.now() - start_ps; }

  /// Sets the fields by which links and queues take a frame; again once it is trimmed.
  void weigh(wire::Descriptor& frame) const {
    frame.line_bytes = static_cast<std::uint16_t>(framing.line_bytes(frame));
    frame.queue_bytes = static_cast<std::uint16_t>(framing.queue_bytes(frame));
    frame.is_urgent = frame.is_trimmed || frame.headers.ip.dscp >= wire::kDscpControl;
  }

  /// `threshold_bytes` is the port's for on_threshold().
  void show_depth(std::size_t port, std::uint32_t threshold_bytes, std::uint32_t old_bytes,
                  std::uint32_t bytes) const {
    if (shows_depths) observer->on_queue(elapsed_ps(), port, bytes);
    const bool is_above = bytes > threshold_bytes;
    if (is_above != (old_bytes > threshold_bytes) && observer != nullptr) {
      observer->on_threshold(elapsed_ps(), is_above);
    }
  }

  void mark(std::size_t port, wire::Descriptor& frame) const {
    frame.headers.ip.ecn = wire::kEcnCongestion;
    if (observer != nullptr) observer->on_mark(elapsed_ps(), port, frame);
  }

  void count_loss(LossCause cause, const wire::Descriptor& frame) {
    ++losses[static_cast<std::size_t>(cause)];
    if (observer != nullptr) observer->on_loss(elapsed_ps(), cause, frame);
  }
};

}  // namespace uenic::fabric
