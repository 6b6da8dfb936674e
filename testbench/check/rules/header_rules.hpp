#pragma once

#include "testbench/check/judge.hpp"

namespace uenic::testbench {

/// Holds a packet that the host sent against the rules that need no other frame.
void check_sent_header(const Sighting& packet, const Judge& judge);

}  // namespace uenic::testbench
