#pragma once

#include <cstddef>

#include "testbench/trace_text/line.hpp"
#include "testbench/trace_text/trace.hpp"

namespace uenic::bench::trace {

/// Takes what follows the word `connection`. `index` counts the connections declared before it.
Connection parse_connection(Line& line, std::size_t index);

}  // namespace uenic::bench::trace
