#pragma once

#include <bitset>
#include <span>
#include <vector>

#include "app/diagnose/port_sample.hpp"

// What missing counters could have been. A verdict stands only if it holds for every guess.
namespace uenic::app {

/// The ports with the likeliest value for each missing counter: mostly 0, and paused time by the
/// pause frames. A port that has had many of those and no paused time counts as lacking that.
[[nodiscard]] std::vector<PortSample> with_estimates(std::span<const PortSample> ports);

inline constexpr unsigned kGuessesPerColumn = 3;

/// The same ports with guess number `guess` in each of `columns` that is missing.
[[nodiscard]] std::vector<PortSample> with_guess(std::vector<PortSample> estimated,
                                                 std::bitset<kNumColumns> columns, unsigned guess);

}  // namespace uenic::app
