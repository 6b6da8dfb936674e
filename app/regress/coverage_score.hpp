#pragma once

#include <span>

#include "app/regress/plan.hpp"

namespace uenic::app {

struct CoverPoint {
  std::string name;  ///< "GROUP: point"
  bool is_hit = false;
  std::string file;  ///< empty for a functional point
  std::uint64_t line = 0;
  std::uint64_t column = 0;
  std::string excuse;  ///< the reason of the exclusion that takes it out

  [[nodiscard]] std::string group() const { return name.substr(0, name.find(':')); }
  [[nodiscard]] std::string place() const;
};

struct CoverTally {
  std::size_t hit = 0;
  std::size_t excluded = 0;
  std::size_t missed = 0;

  void add(const CoverPoint& point);
  [[nodiscard]] std::size_t counted() const { return hit + missed; }
  /// Rounded down, so that only a full score reads as 100%.
  [[nodiscard]] std::string text() const;
};

struct CoverageScore {
  std::vector<CoverPoint> points;  ///< empty if the suite does not measure this kind
  CoverTally tally;
  Patterns unused_exclusions;
};

/// An exclusion takes out only such points as were not hit.
[[nodiscard]] CoverageScore score_coverage(CoverKind kind, std::vector<CoverPoint> points,
                                           std::span<const Exclusion> exclusions);

}  // namespace uenic::app
