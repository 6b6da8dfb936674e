#pragma once

#include <cstdint>

#include "testbench/trace_text/trace.hpp"

// The SES headers of a trace's packets.
namespace uenic::testbench::trace {

/// Where a packet lies in its message.
struct MessagePart {
  std::uint16_t message_id = 0;
  std::uint32_t message_bytes = 0;
  std::uint32_t offset = 0;
  bool is_first = false;
  bool is_last = false;
};

wire::Ses request_header(const Send& send, const MessagePart& part);

/// `request` is the header that it answers, or all zeros.
wire::Ses response_header(const Response& response, const wire::Ses& request);

}  // namespace uenic::testbench::trace
