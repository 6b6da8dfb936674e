#pragma once

#include <deque>
#include <optional>

#include "tlm/sim/time.hpp"

namespace uenic::cpu {

/// A level whose changes are announced ahead of their time.
class InterruptLine {
 public:
  /// From `time` on, in place of whatever was announced for then.
  void set(bool level, sim::Picos time) {
    while (!flips_.empty() && flips_.back() >= time) flips_.pop_back();
    if (level != (level_ != (flips_.size() % 2 == 1))) flips_.push_back(time);
  }

  /// Times may not go back.
  bool sample(sim::Picos time) {
    for (; !flips_.empty() && flips_.front() <= time; flips_.pop_front()) level_ = !level_;
    return level_;
  }

  [[nodiscard]] std::optional<sim::Picos> next_change() const {
    return flips_.empty() ? std::nullopt : std::optional(flips_.front());
  }

 private:
  bool level_ = false;
  std::deque<sim::Picos> flips_;
};

}  // namespace uenic::cpu
