#include "testbench/capture/mirror_cuts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "testbench/support/counted.hpp"
#include "tlm/wire/parse.hpp"

namespace uenic::testbench {
namespace {

constexpr std::size_t kShortestCutBytes = 64;
constexpr std::size_t kLongestCutBytes = 2048;
/// A frame that lacks less is more likely damaged, so it does not show the mirror's length.
constexpr std::size_t kLeastTellingLossBytes = 16;
/// A switch may add two VLAN tags after the cut.
constexpr std::size_t kAddedTagBytes = 8;

}  // namespace

void MirrorCuts::restore(const wire::WireConfig& config, CapturedFrame& frame,
                         std::size_t recorded_bytes) {
  wire::EthernetHeader ethernet;
  wire::IpHeader ip;
  const auto layout = wire::read_ip_layer(frame.bytes, ethernet, ip);
  if (!layout) return;
  const auto is_transport = [&] {
    return wire::parse_frame(frame.bytes, frame.wire_length, config).status !=
           wire::FrameStatus::kNotUet;
  };
  const auto contradict = [&] {
    if (frames_ != 0 && contradicting_frame_ == 0) contradicting_frame_ = frame.number;
  };
  if (layout->end <= frame.wire_length) {
    if (recorded_bytes <= longest_whole_bytes_ || !is_transport()) return;
    longest_whole_bytes_ = recorded_bytes;
    if (recorded_bytes > cut_bytes_ + kAddedTagBytes) contradict();
    return;
  }

  const bool has_known_length = frames_ != 0 && recorded_bytes <= cut_bytes_ + kAddedTagBytes &&
                                cut_bytes_ <= recorded_bytes + kAddedTagBytes;
  if (recorded_bytes < kShortestCutBytes || recorded_bytes > kLongestCutBytes ||
      longest_whole_bytes_ > recorded_bytes + kAddedTagBytes ||
      (!has_known_length && layout->end - frame.wire_length < kLeastTellingLossBytes) ||
      !is_transport()) {
    return;
  }
  if (!has_known_length) contradict();
  if (frames_++ == 0) {
    cut_bytes_ = recorded_bytes;
    first_frame_ = frame.number;
  }
  frame.wire_length = layout->end;
}

std::optional<std::string> MirrorCuts::warning() const {
  if (frames_ == 0) return std::nullopt;
  if (!is_in_doubt()) {
    return fmt::format("has {} cut to {} bytes, as a mirror port does; they were read as whole",
                       counted(frames_, "frame"), cut_bytes_);
  }
  return fmt::format(
      "has {} that end before their IP packet, and were read as cut by a mirror port. But frame {} "
      "has {} bytes, and frame {} does not fit a cut at that length: either they are damaged, or "
      "the capture joins several mirrors, and should be split",
      counted(frames_, "frame"), first_frame_, cut_bytes_, contradicting_frame_);
}

}  // namespace uenic::testbench
