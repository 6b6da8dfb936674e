#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "tlm/sim/time.hpp"
#include "tlm/wire/pause.hpp"

// The two halves of priority flow control on one port, of a switch or a NIC.
namespace uenic::fabric {

constexpr sim::Picos pause_time(std::uint16_t quanta, std::uint32_t rate_mbps) {
  return sim::line_time(std::uint64_t{quanta} * wire::kQuantumBytes, rate_mbps);
}

/// What the peer's pause frames have asked of this end.
class PauseTimers {
 public:
  explicit PauseTimers(std::uint32_t rate_mbps) : rate_mbps_(rate_mbps) {}

  void obey(const wire::Pause& pause, sim::Picos now) {
    earlier_ps_ = paused_ps(now);
    since_ps_ = now;
    for (unsigned priority = 0; priority < wire::kPriorities; ++priority) {
      if ((pause.enabled & wire::priority_bit(priority)) == 0) continue;
      until_ps_[priority] = now + pause_time(pause.quanta[priority], rate_mbps_);
    }
  }

  /// No frame of that priority may begin before this time.
  [[nodiscard]] sim::Picos until(unsigned priority) const { return until_ps_[priority]; }
  /// For how long any priority has been paused.
  [[nodiscard]] sim::Picos paused_ps(sim::Picos now) const {
    return earlier_ps_ + std::clamp(std::ranges::max(until_ps_), since_ps_, now) - since_ps_;
  }

 private:
  std::uint32_t rate_mbps_;
  std::array<sim::Picos, wire::kPriorities> until_ps_{};
  sim::Picos since_ps_ = 0;  // of the latest frame
  sim::Picos earlier_ps_ = 0;
};

/// What this end asks of its peer. A pause that is still wanted is renewed when half of it is over.
class PauseRequests {
 public:
  PauseRequests(std::uint16_t quanta, std::uint32_t rate_mbps)
      : quanta_(quanta), renewal_ps_(pause_time(quanta, rate_mbps) / 2) {}

  [[nodiscard]] bool holds(unsigned priority) const {
    return (wanted_ & wire::priority_bit(priority)) != 0;
  }
  void hold(unsigned priority) { wanted_ |= wire::priority_bit(priority); }
  void release(unsigned priority) {
    wanted_ &= static_cast<std::uint8_t>(~wire::priority_bit(priority));
  }

  [[nodiscard]] bool has_news() const { return wanted_ != told_; }
  /// When the next frame is to be sent.
  [[nodiscard]] sim::Picos due() const {
    if (has_news()) return 0;
    return wanted_ != 0 ? told_ps_ + renewal_ps_ : sim::kNever;
  }

  /// The frame that is due.
  wire::DescriptorPtr take(const wire::MacAddress& source, sim::Picos now) {
    wire::Pause pause{.enabled =
                          static_cast<std::uint8_t>(wanted_ | std::exchange(told_, wanted_))};
    for (unsigned priority = 0; priority < wire::kPriorities; ++priority) {
      if (holds(priority)) pause.quanta[priority] = quanta_;
    }
    told_ps_ = now;
    wire::DescriptorPtr frame = wire::new_pause_frame(source, pause);
    frame->label.packet = ++frames_;  // each has its own luck with faults
    return frame;
  }

 private:
  std::uint16_t quanta_;
  sim::Picos renewal_ps_;
  std::uint8_t wanted_ = 0;
  std::uint8_t told_ = 0;
  sim::Picos told_ps_ = 0;
  std::uint64_t frames_ = 0;
};

}  // namespace uenic::fabric
