#pragma once

#include "testbench/report/report.hpp"
#include "testbench/sweep/sweep.hpp"

namespace uenic::bench {

/// The front, each shown measure along the first axis, and the blocks' size and latency.
[[nodiscard]] Report sweep_report(const Sweep& sweep);

}  // namespace uenic::bench
