#pragma once

#include <span>

#include "testbench/check/sighting.hpp"

namespace uenic::testbench {

/// The host at which these frames, one at least, were captured. It is the one that takes part in
/// the most. Between two, it is the one that answers sooner; if data flows one way and the times
/// leave it open, `at_receiver` decides.
wire::IpAddress locate_tap(std::span<const Sighting> frames, bool at_receiver);

}  // namespace uenic::testbench
