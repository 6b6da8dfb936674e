#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "tlm/sim/calendar.hpp"

namespace uenic::model {

/// A NIC's time in nanoseconds. It stands at 0 until it is started.
class Clock {
 public:
  void start() { zero_ = sim::kernel_time(); }
  void stop(sim::Picos at) { stopped_at_ = std::min(stopped_at_, at); }
  /// It goes on from where it was stopped.
  void resume() {
    const sim::Picos stopped_at = std::exchange(stopped_at_, sim::kNever);
    if (zero_ && stopped_at < sim::kernel_time()) *zero_ += sim::kernel_time() - stopped_at;
  }

  [[nodiscard]] std::uint64_t ns_at(sim::Picos time) const {
    return zero_ ? (std::min(time, stopped_at_) - *zero_) / sim::kNanosecond : 0;
  }
  /// When it will show `ns`; never while it stands.
  [[nodiscard]] sim::Picos time_of(std::uint64_t ns) const {
    return zero_ && stopped_at_ == sim::kNever ? *zero_ + ns * sim::kNanosecond : sim::kNever;
  }
  /// When it would have shown 0, had it never been stopped since.
  [[nodiscard]] sim::Picos time_zero() const { return zero_.value_or(0); }

  /// The time for an event. Calls can run ahead of each other, but events' times never go back.
  std::uint64_t advance(sim::Picos time) { return latest_ns_ = std::max(latest_ns_, ns_at(time)); }
  [[nodiscard]] std::uint64_t latest_ns() const { return latest_ns_; }

 private:
  std::optional<sim::Picos> zero_;
  sim::Picos stopped_at_ = sim::kNever;
  std::uint64_t latest_ns_ = 0;
};

}  // namespace uenic::model
