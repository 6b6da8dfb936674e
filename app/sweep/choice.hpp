#pragma once

#include <optional>
#include <span>

#include "app/sweep/grid.hpp"

// Which points are worth having. One that failed, or lacks a measure in question, never is.
namespace uenic::app {

/// Marks each point that no other under the same conditions matches in every objective's mean and
/// beats in one.
void mark_front(const SweepPlan& plan, std::span<SweepPoint> points);

/// The point at which the design of plan.picks[pick] does worst; none if no design keeps the
/// bounds. A bound must hold over the whole confidence interval. The first of equals wins.
[[nodiscard]] std::optional<std::size_t> picked_point(const SweepPlan& plan,
                                                      std::span<const SweepPoint> points,
                                                      std::size_t pick);

}  // namespace uenic::app
