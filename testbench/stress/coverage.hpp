#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "testbench/rtl/commit_monitor.hpp"

namespace uenic::bench {

using CoverCounts = std::vector<std::pair<std::string_view, std::uint64_t>>;

/// Counts the situations that a random run is there to reach, from what the RTL committed.
class Coverage {
 public:
  void sample(const RtlCommit& commit);
  [[nodiscard]] const CoverCounts& counts() const { return counts_; }

 private:
  CoverCounts counts_;
  nic::Txn previous_;
  std::uint64_t previous_cycle_ = 0;
};

}  // namespace uenic::bench
