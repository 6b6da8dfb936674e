#include "testbench/cosim/setup.hpp"

#include <algorithm>

#include "tlm/wire/frame_limit.hpp"

namespace uenic::testbench {

OwnedFrame frame_on_wire(std::span<const std::uint8_t> captured, std::size_t wire_length,
                         wire::FrameStatus status, std::uint64_t number) {
  OwnedFrame frame{.bytes = {captured.begin(), captured.end()}, .tag = number};
  if (wire::is_uet(status) && status != wire::FrameStatus::kTruncated) {
    // A capture's record may claim any length.
    frame.bytes.resize(
        std::max(captured.size(), std::min<std::size_t>(wire_length, wire::kLongestFrameBytes)));
  }
  return frame;
}

}  // namespace uenic::testbench
