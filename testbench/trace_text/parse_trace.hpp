#pragma once

#include <cstddef>
#include <string_view>

#include "testbench/trace_text/trace.hpp"
#include "tlm/config/input_error.hpp"

namespace uenic::testbench::trace {

/// `text` is as read_trace_text() gives it, and `name` what messages call the file. Throws
/// InputError.
Trace parse_trace(std::string_view text, std::string_view name);

/// Throws `error` again with `NAME:LINE: ` in front.
[[noreturn]] void throw_at(std::string_view name, std::size_t line, const InputError& error);

}  // namespace uenic::testbench::trace
