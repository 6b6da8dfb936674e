#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "testbench/check/protocol_checker.hpp"

namespace uenic::testbench {

struct CaptureCheck {
  std::string capture;
  wire::WireConfig wire;
  CheckerOptions checker;
  bool locates_nic = true;  ///< `checker.nic` is to be found from the first frames
};

struct CaptureVerdict {
  wire::IpAddress nic;
  std::uint64_t frames = 0;
  CheckerCounts counts;
  std::vector<std::string> warnings;
  /// What was asked for and could not be judged, and why. With any, there is no pass.
  std::vector<std::string> gaps;
};

/// Throws InputError if the capture cannot be read, or holds nothing of the NIC's.
CaptureVerdict check_capture(const CaptureCheck& request, const FindingSink& sink);

}  // namespace uenic::testbench
