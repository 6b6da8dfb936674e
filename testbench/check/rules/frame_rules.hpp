#pragma once

#include "testbench/capture/capture_reader.hpp"
#include "testbench/check/finding.hpp"
#include "tlm/wire/parse.hpp"

namespace uenic::testbench {

/// Holds one UET frame's lengths and checksums against its bytes, as far as they were captured. A
/// checksum that a host has left to its NIC is not judged. Returns whether the frame has damage for
/// which a NIC drops it.
bool check_frame(const CapturedFrame& frame, const wire::ParsedFrame& parsed, RuleCounts& judged,
                 const FindingSink& sink);

}  // namespace uenic::testbench
