#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>

#include "testbench/trace_text/line.hpp"
#include "testbench/trace_text/trace.hpp"

namespace uenic::testbench::trace {

/// Takes what follows the word `connection`. `find` gives a name's index among those `declared`
/// before it.
Connection parse_connection(Line& line, std::span<const Connection> declared,
                            const std::function<std::size_t(const std::string&)>& find);

}  // namespace uenic::testbench::trace
