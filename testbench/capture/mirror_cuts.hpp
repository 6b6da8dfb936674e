#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "testbench/capture/capture_reader.hpp"
#include "tlm/wire/ip_layer.hpp"

namespace uenic::bench {

/// A mirror port may cut frames to one length, which the capture then takes for theirs. Such frames
/// end before their IP packet does, as damaged ones do, but no frame of the capture is longer.
class MirrorCuts {
 public:
  /// Gives `frame` its true length if it is one. `recorded_bytes` includes any tunnel's headers.
  void restore(CapturedFrame& frame, std::size_t recorded_bytes) {
    longest_bytes_ = std::max(longest_bytes_, recorded_bytes);
    if (recorded_bytes != longest_bytes_ || recorded_bytes > kLongestCutBytes) return;
    wire::EthernetHeader ethernet;
    wire::IpHeader ip;
    const auto layout = wire::read_ip_layer(frame.bytes, ethernet, ip);
    if (!layout || layout->end <= frame.wire_length) return;
    if (cut_bytes_ == 0 && layout->end - frame.wire_length >= kLeastFirstLossBytes) {
      cut_bytes_ = recorded_bytes;
    }
    if (recorded_bytes != cut_bytes_) return;
    frame.wire_length = layout->end;
    ++frames_;
  }

  [[nodiscard]] std::uint64_t frames() const { return frames_; }
  [[nodiscard]] std::size_t cut_bytes() const { return cut_bytes_; }

 private:
  static constexpr std::size_t kLongestCutBytes = 2048;
  /// A frame that lacks less is more likely damaged, so it does not show the mirror's length.
  static constexpr std::size_t kLeastFirstLossBytes = 16;

  std::size_t longest_bytes_ = 64;  // no mirror cuts shorter
  std::size_t cut_bytes_ = 0;
  std::uint64_t frames_ = 0;
};

}  // namespace uenic::bench
