#pragma once

#include <cstddef>
#include <vector>

#include "app/report/report.hpp"

namespace uenic::app {

/// Percentiles are by nearest rank, so each is one of the times.
struct Distribution {
  std::size_t count = 0;
  double median_us = 0;
  double p99_us = 0;
  double max_us = 0;
  std::vector<Point> percent_done;  ///< up to about 2,000 points; the slowest 1,000 are all there
};

/// Times that are not finite are left out.
[[nodiscard]] Distribution distribution_of(std::vector<double> times_us);

}  // namespace uenic::app
