#pragma once

#include <cstdint>

#include "tlm/config/settings.hpp"

namespace uenic::testbench {

/// What the frames of a run take of a line, with preamble, FCS and gap, and of a buffer.
struct FrameSizes {
  std::uint32_t data_line_bytes;
  std::uint32_t data_queue_bytes;
  std::uint32_t ack_line_bytes;
};

FrameSizes frame_sizes_of(const config::Settings& settings);

}  // namespace uenic::testbench
