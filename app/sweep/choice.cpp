#include "app/sweep/choice.hpp"

#include <algorithm>

namespace uenic::app {
namespace {

/// Less is better.
std::optional<double> cost_of(const SweepPoint& point, const Objective& objective) {
  const auto found = point.estimates.find(objective.measure);
  if (point.failure || found == point.estimates.end()) return std::nullopt;
  return objective.is_maximized ? -found->second.mean : found->second.mean;
}

bool keeps(const SweepPoint& point, const Bound& bound) {
  const auto found = point.estimates.find(bound.measure);
  if (found == point.estimates.end()) return false;
  return bound.is_least ? found->second.low() >= bound.limit : found->second.high() <= bound.limit;
}

/// A cost, and the point that has it.
using PointCost = std::pair<double, std::size_t>;

std::optional<PointCost> worst_of(const PointGroup& design, std::span<const SweepPoint> points,
                                  const Pick& pick, std::size_t pick_number) {
  std::optional<PointCost> worst;
  for (const std::size_t at : design.points) {
    const SweepPoint& point = points[at];
    if (!point.is_in_pick[pick_number]) continue;
    const std::optional<double> cost = cost_of(point, pick.objective);
    const auto is_kept = [&](const Bound& bound) { return keeps(point, bound); };
    if (!cost || !std::ranges::all_of(pick.bounds, is_kept)) return std::nullopt;
    if (!worst || *cost > worst->first) worst = {*cost, at};
  }
  return worst;
}

}  // namespace

void mark_front(const SweepPlan& plan, std::span<SweepPoint> points) {
  for (const PointGroup& group : group_points(plan, points, is_condition_axis)) {
    std::vector<std::pair<std::vector<double>, std::size_t>> rivals;
    for (const std::size_t at : group.points) {
      std::vector<double> costs;
      for (const Objective& objective : plan.objectives) {
        if (const auto cost = cost_of(points[at], objective)) costs.push_back(*cost);
      }
      if (costs.size() == plan.objectives.size()) rivals.emplace_back(std::move(costs), at);
    }
    for (const auto& rival : rivals) {
      points[rival.second].is_on_front = std::ranges::none_of(rivals, [&](const auto& other) {
        return other.first != rival.first &&
               std::ranges::equal(other.first, rival.first, std::less_equal());
      });
    }
  }
}

std::optional<std::size_t> picked_point(const SweepPlan& plan, std::span<const SweepPoint> points,
                                        std::size_t pick) {
  std::optional<PointCost> best;
  for (const PointGroup& design : group_points(plan, points, is_design_axis)) {
    const std::optional<PointCost> worst = worst_of(design, points, plan.picks[pick], pick);
    if (worst && (!best || worst->first < best->first)) best = worst;
  }
  return best ? std::optional(best->second) : std::nullopt;
}

}  // namespace uenic::app
