#pragma once

#include "app/report/report.hpp"
#include "app/sweep/sweep.hpp"

namespace uenic::app {

/// The front, each shown measure along the first axis, and the blocks' size and latency.
[[nodiscard]] Report sweep_report(const Sweep& sweep);

}  // namespace uenic::app
