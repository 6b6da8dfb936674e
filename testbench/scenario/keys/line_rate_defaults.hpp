#pragma once

#include <functional>
#include <string_view>

#include "testbench/scenario/scenario.hpp"

namespace uenic::testbench {

/// The defaults of rates and queue lengths are those of a 400 Gb/s line. This scales the ones that
/// were not given to `nic.line_rate`.
void follow_line_rate(Scenario& scenario, const std::function<bool(std::string_view)>& is_given);

}  // namespace uenic::testbench
