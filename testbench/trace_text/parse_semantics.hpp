#pragma once

#include "testbench/trace_text/line.hpp"
#include "testbench/trace_text/trace.hpp"

// The options that go into SES headers.
namespace uenic::testbench::trace {

/// The operation of a `send`, and its addressing.
void take_operation(Line& line, const Connection& connection, Send& send);

/// The response in an `ack`.
Response take_response(Line& line, const Connection& connection);

}  // namespace uenic::testbench::trace
