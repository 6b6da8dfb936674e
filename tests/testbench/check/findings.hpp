#pragma once

#include <span>
#include <string>
#include <vector>

#include "testbench/check/protocol_checker.hpp"

namespace uenic::test {

/// "FRAME RULE" each.
using Findings = std::vector<std::string>;

inline Findings findings_in(std::span<const testbench::Sighting> frames,
                            const testbench::CheckerOptions& options) {
  Findings found;
  testbench::ProtocolChecker checker(options, [&](const testbench::Finding& finding) {
    found.push_back(std::to_string(finding.frame) + " " + std::string(finding.rule));
  });
  for (const testbench::Sighting& frame : frames) checker.observe(frame);
  checker.finish();
  return found;
}

}  // namespace uenic::test
