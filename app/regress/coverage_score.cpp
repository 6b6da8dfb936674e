#include "app/regress/coverage_score.hpp"

#include <fmt/format.h>

namespace uenic::app {

std::string CoverPoint::place() const {
  return file.empty() ? "" : fmt::format("{}:{}", file, line);
}

void CoverTally::add(const CoverPoint& point) {
  ++(point.is_hit ? hit : point.excuse.empty() ? missed : excluded);
}

std::string CoverTally::text() const {
  if (counted() == 0) return "none";
  const std::size_t tenths = 1000 * hit / counted();
  return fmt::format("{}.{}%, {} of {}", tenths / 10, tenths % 10, hit, counted());
}

CoverageScore score_coverage(CoverKind kind, std::vector<CoverPoint> points,
                             std::span<const Exclusion> exclusions) {
  CoverageScore score{std::move(points)};
  for (const Exclusion& exclusion : exclusions) {
    if (exclusion.kind != kind || score.points.empty()) continue;
    for (const std::string& pattern : exclusion.points) {
      const Patterns alone{pattern};
      bool is_used = false;
      for (CoverPoint& point : score.points) {
        if (point.is_hit || !point.excuse.empty() || !matches_any(alone, point.name)) continue;
        point.excuse = exclusion.reason;
        is_used = true;
      }
      if (!is_used) score.unused_exclusions.push_back(pattern);
    }
  }
  for (const CoverPoint& point : score.points) score.tally.add(point);
  return score;
}

}  // namespace uenic::app
