#include "testbench/check/rules/mark_counts.hpp"

#include <fmt/core.h>

namespace uenic::testbench {
namespace {

constexpr std::size_t kMaxUnanswered = 8192;
constexpr unsigned kStuckCount = 255;

/// `marks` of `packets` arrived, and `last_marked` tells of the last, if that is a data packet.
bool counts_fit(const wire::Pds& ack, unsigned marks, unsigned packets,
                std::optional<bool> last_marked) {
  if (ack.pkt_count > packets || ack.ce_count > marks || ack.ce_count > ack.pkt_count) return false;
  if (last_marked == true && ack.ce_count == 0) return false;
  if (ack.pkt_count == kStuckCount) return true;
  const auto clean = static_cast<unsigned>(ack.pkt_count - ack.ce_count);
  return clean <= packets - marks && (last_marked != false || clean != 0);
}

}  // namespace

void MarkCounts::arrive(const Sighting& packet) {
  if (unanswered_.size() == kMaxUnanswered) {
    unanswered_.clear();
    in_step_ = false;
  }
  const bool is_data = packet.pds.is_request();
  unanswered_.push_back({packet.pds.psn, is_data, is_data && packet.marked});
}

std::optional<std::string> MarkCounts::answer(const wire::Pds& ack) {
  const bool is_judged = in_step_ && ack.has_extension();
  std::optional<std::string> fault;
  auto answered_end = unanswered_.begin();
  unsigned packets = 0;
  unsigned marks = 0;
  // Any copy of the packet can be the trigger. The first that fits leaves the most for later ACKs.
  for (auto arrival = unanswered_.begin(); arrival != unanswered_.end(); ++arrival) {
    packets += arrival->is_data ? 1U : 0U;
    marks += arrival->marked ? 1U : 0U;
    if (arrival->psn != ack.ack_psn()) continue;
    const auto last_marked = arrival->is_data ? std::optional(arrival->marked) : std::nullopt;
    if (!is_judged || counts_fit(ack, marks, packets, last_marked)) {
      fault.reset();
      answered_end = arrival + 1;
      break;
    }
    if (fault) continue;
    fault = fmt::format("counts {} marked of {} packets, but {} of {} arrived since the last ACK",
                        ack.ce_count, ack.pkt_count, marks, packets);
    answered_end = arrival + 1;
  }
  in_step_ |= answered_end != unanswered_.begin();
  unanswered_.erase(unanswered_.begin(), answered_end);
  return fault;
}

}  // namespace uenic::testbench
