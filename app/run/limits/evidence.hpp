#pragma once

#include <string>
#include <vector>

#include "app/run/limits/blame.hpp"

namespace uenic::app {

/// All that evidence and remedies draw on.
struct Findings {
  const testbench::Scenario& scenario;
  const RunResult& result;
  const Regions& regions;
  std::vector<LossyLink> lossy_links;

  [[nodiscard]] std::uint64_t lost(fabric::LossCause cause) const {
    return result.losses[static_cast<std::size_t>(cause)];
  }
  /// The names of the first few lossy links for which `member` holds; empty with none.
  [[nodiscard]] std::string links_with(bool LossyLink::*member) const;
};

/// What was measured, in whole sentences.
std::string evidence_for(const Findings& findings, const Blame& blame);

}  // namespace uenic::app
