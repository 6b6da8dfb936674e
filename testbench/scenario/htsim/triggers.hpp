#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "testbench/scenario/scenario.hpp"

namespace uenic::testbench {

/// Which flows each firing of a trigger starts. Flow::kNoTrigger may be fired, and starts none.
class Triggers {
 public:
  explicit Triggers(const std::vector<Flow>& flows);

  /// Returns the flows that start now.
  std::span<const std::uint32_t> fire(std::uint32_t trigger);
  /// One of its firings will never come. Returns the flows that now can never start.
  std::span<const std::uint32_t> forfeit(std::uint32_t trigger);

  [[nodiscard]] std::uint32_t firings(std::uint32_t trigger) const {
    return states_.at(trigger).fired;
  }

 private:
  struct State {
    std::vector<std::uint32_t> flows;  // by the firing that starts them
    std::size_t started = 0;           // from the front
    std::size_t given_up = 0;          // from the back
    std::uint32_t fired = 0;
    std::uint32_t possible = 0;  // firings, past and to come
  };

  const std::vector<Flow>& flows_;
  std::unordered_map<std::uint32_t, State> states_;  // of those that a flow waits for
};

}  // namespace uenic::testbench
