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

inline FrameSizes frame_sizes_of(const config::Settings& settings) {
  const std::uint32_t mtu = settings.nic.mtu_bytes;
  if (const std::uint32_t header = settings.wire.header_bytes.value; header != 0) {
    return {mtu + header, mtu + header, header};
  }
  if (settings.uses_roce()) {  // the first of a WRITE is the longest
    const std::uint32_t padded = (mtu + 3) / 4 * 4;
    return {padded + 98, padded + 78, 86};
  }
  const std::uint32_t shared =
      78 + (settings.wire.crc ? 4 : 0) + (settings.wire.is_native() ? 0 : 4);
  return {mtu + shared + 44, mtu + shared + 24, shared + 36};  // an ACK has an SES response
}

}  // namespace uenic::testbench
