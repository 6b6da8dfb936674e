#include "testbench/check/line_wait.hpp"

#include <algorithm>

namespace uenic::bench {
namespace {

constexpr std::size_t kQueuedRequests = 4;
constexpr std::uint32_t kFramingBytes = 24;  // FCS, preamble and gap
constexpr double kIdleFactor = 1.5;          // allows for padding and rounded times

}  // namespace

std::int64_t LineWait::depart(const Sighting& frame) {
  // Frames of one instant are a capture's duplicates, or its clock is too coarse to part them.
  if (last_bytes_ != 0 && frame.time_ns > last_ns_) {
    const double spacing = static_cast<double>(frame.time_ns - last_ns_) / last_bytes_;
    ns_per_byte_ = std::min(ns_per_byte_, spacing);
    if (spacing > kIdleFactor * ns_per_byte_) back_to_back_ns_.clear();
  }
  const std::int64_t queued_ns =
      back_to_back_ns_.empty() ? frame.time_ns : back_to_back_ns_.front();
  const bool is_new_instant = back_to_back_ns_.empty() || frame.time_ns != last_ns_;
  if (frame.takes_psn() && is_new_instant) back_to_back_ns_.push_back(frame.time_ns);
  if (back_to_back_ns_.size() > kQueuedRequests) back_to_back_ns_.pop_front();
  last_ns_ = frame.time_ns;
  last_bytes_ = frame.bytes + kFramingBytes;
  return queued_ns;
}

}  // namespace uenic::bench
