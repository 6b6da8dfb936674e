#pragma once

#include <utility>
#include <vector>

#include "app/report/report.hpp"

namespace uenic::test {

/// Time in microseconds and value, in a form that Catch2 can compare.
using Pairs = std::vector<std::pair<double, double>>;

inline Pairs pairs(const std::vector<app::Point>& points) {
  Pairs all;
  all.reserve(points.size());
  for (const app::Point& point : points) all.emplace_back(point.time_us, point.value);
  return all;
}

}  // namespace uenic::test
