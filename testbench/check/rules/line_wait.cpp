#include "testbench/check/rules/line_wait.hpp"

#include <algorithm>

namespace uenic::testbench {
namespace {

constexpr std::uint32_t kFramingBytes = 24;  // FCS, preamble and gap
constexpr std::int64_t kDuplicateWithinNs = 1000;
constexpr double kIdleFactor = 1.5;  // allows for padding and rounded times

}  // namespace

std::int64_t LineWait::depart(const Sighting& frame) {
  // A capture's duplicate took no time on the line, and a coarse clock shows none. But a NIC can
  // also send the same ACK twice, so a copy may explain a gap, though it never sets the rate.
  const bool is_duplicate =
      last_ && frame.pds == last_->pds && frame.time_ns - last_->time_ns < kDuplicateWithinNs;
  if (is_duplicate) ++copies_;
  if (is_duplicate || (last_ && frame.time_ns <= last_->time_ns)) return queued_ns_;
  if (last_) {
    const double spacing =
        static_cast<double>(frame.time_ns - last_->time_ns) / (last_->bytes + kFramingBytes);
    ns_per_byte_ = std::min(ns_per_byte_, spacing);
    if (spacing > (kIdleFactor + copies_) * ns_per_byte_) back_to_back_ns_.clear();
  }
  queued_ns_ = back_to_back_ns_.empty() ? frame.time_ns : back_to_back_ns_.front();
  if (frame.takes_psn()) back_to_back_ns_.push_back(frame.time_ns);
  if (back_to_back_ns_.size() > kQueuedRequests) back_to_back_ns_.pop_front();
  last_ = frame;
  copies_ = 0;
  return queued_ns_;
}

}  // namespace uenic::testbench
