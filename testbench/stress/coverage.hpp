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
  Coverage() { sample(nic::Receipt{}); }  // so that a run with none lists its points too

  void sample(const RtlCommit& commit);
  void sample(const nic::Receipt& receipt);
  [[nodiscard]] CoverCounts counts() const;

 private:
  CoverCounts of_events_;
  CoverCounts of_receipts_;
  nic::Txn previous_;
  std::uint64_t previous_cycle_ = 0;
};

}  // namespace uenic::bench
