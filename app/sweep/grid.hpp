#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/sweep/estimate.hpp"
#include "app/sweep/plan.hpp"
#include "tlm/config/settings.hpp"

namespace uenic::app {

struct SweepPoint {
  std::vector<std::size_t> choices;  ///< for each axis, the number of its value
  std::vector<std::string> assignments;
  std::size_t variant = 0;
  std::uint32_t clock_period_ps = 0;
  bool runs_rtl = false;
  std::string inputs;            ///< stands for the files that its runs read
  std::vector<bool> is_in_pick;  ///< for each pick, whether it has the values `at`

  Estimates estimates;
  std::optional<std::string> failure;
  bool is_on_front = false;
};

struct SweepGrid {
  std::vector<SweepPoint> points;          ///< the last axis changes fastest
  std::vector<config::Settings> variants;  ///< one for each set of hw.* values
  std::vector<std::string> warnings;
};

/// Reads the scenario at every point, so that whatever is illegal throws InputError here.
[[nodiscard]] SweepGrid make_grid(const SweepPlan& plan);

/// Chooses some of a plan's axes.
using AxisFilter = std::function<bool(const Axis&)>;
inline bool is_any_axis(const Axis& /*axis*/) { return true; }
inline bool is_condition_axis(const Axis& axis) { return axis.is_condition; }
inline bool is_design_axis(const Axis& axis) { return !axis.is_condition; }

/// The point's values on those axes, as `KEY=VALUE KEY=VALUE`.
[[nodiscard]] std::string point_label(const SweepPlan& plan, const SweepPoint& point,
                                      const AxisFilter& filter = is_any_axis);

struct PointGroup {
  std::string label;
  std::vector<std::size_t> points;
};

/// The points that agree on those axes, in the order of each group's first.
[[nodiscard]] std::vector<PointGroup> group_points(const SweepPlan& plan,
                                                   std::span<const SweepPoint> points,
                                                   const AxisFilter& filter);

}  // namespace uenic::app
