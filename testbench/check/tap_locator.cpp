#include "testbench/check/tap_locator.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

namespace uenic::testbench {
namespace {

constexpr std::int64_t kShortestRoundTripNs = 500;
constexpr std::int64_t kSlowAnswerNs = 2000;
constexpr std::int64_t kServiceTimeStepNs = 128;

/// The median time from a request to `host` until its ACK, less what the ACK says it was held.
std::optional<std::int64_t> answer_time_ns(std::span<const Sighting> frames,
                                           const wire::IpAddress& host) {
  std::map<std::pair<StreamId, wire::Psn>, std::int64_t> passed_ns;
  std::vector<std::int64_t> times_ns;
  for (const Sighting& frame : frames) {
    const wire::Pds& pds = frame.pds;
    if (frame.stream().receiver != host || pds.retx()) continue;
    if (frame.takes_psn()) passed_ns.try_emplace({frame.stream(), pds.psn}, frame.time_ns);
    if (!pds.is_ack() || pds.probe()) continue;
    const auto request = passed_ns.find({frame.stream(), pds.ack_psn()});
    if (request == passed_ns.end()) continue;
    const std::int64_t held_ns = pds.has_nscc_state() ? pds.service_time * kServiceTimeStepNs : 0;
    times_ns.push_back(frame.time_ns - request->second - held_ns);
  }
  if (times_ns.empty()) return std::nullopt;
  std::ranges::sort(times_ns);
  return times_ns[times_ns.size() / 2];
}

/// Whether a request or close follows up on an ACK's `cack_psn` within `time_ns`.
bool sender_reacts_within(std::span<const Sighting> frames, std::int64_t time_ns) {
  std::map<std::pair<StreamId, wire::Psn>, std::int64_t> acked_ns;
  for (const Sighting& frame : frames) {
    const wire::Pds& pds = frame.pds;
    if (pds.is_ack()) acked_ns.try_emplace({frame.stream(), pds.cack_psn}, frame.time_ns);
    if (!frame.takes_psn() || pds.syn()) continue;
    const auto ack =
        acked_ns.find({frame.stream(), pds.is_request() ? pds.clear_psn() : pds.psn - 1});
    if (ack != acked_ns.end() && frame.time_ns - ack->second < time_ns) return true;
  }
  return false;
}

}  // namespace

wire::IpAddress locate_tap(std::span<const Sighting> frames, bool at_receiver) {
  std::map<wire::IpAddress, std::size_t> frames_of;
  std::size_t most = 0;
  for (const Sighting& frame : frames) {
    most = std::max(most, ++frames_of[frame.src]);
    if (frame.dst != frame.src) most = std::max(most, ++frames_of[frame.dst]);
  }
  const auto is_busiest = [&](const wire::IpAddress& host) { return frames_of[host] == most; };
  const auto is_near = [&](const Sighting& frame) {
    return is_busiest(frame.src) || is_busiest(frame.dst);
  };
  auto first = std::ranges::find_if(
      frames, [&](const Sighting& frame) { return frame.takes_psn() && is_near(frame); });
  if (first == frames.end()) first = std::ranges::find_if(frames, is_near);
  const StreamId stream = first->stream();
  if (!is_busiest(stream.sender)) return stream.receiver;
  if (!is_busiest(stream.receiver)) return stream.sender;

  const std::optional<std::int64_t> sender_ns = answer_time_ns(frames, stream.sender);
  const std::optional<std::int64_t> receiver_ns = answer_time_ns(frames, stream.receiver);
  if (sender_ns && receiver_ns) return *sender_ns < *receiver_ns ? stream.sender : stream.receiver;
  const std::optional<std::int64_t> only_ns = sender_ns ? sender_ns : receiver_ns;
  bool is_answerer = at_receiver;
  if (only_ns && *only_ns < kShortestRoundTripNs) is_answerer = true;
  if (only_ns > kSlowAnswerNs && sender_reacts_within(frames, *only_ns / 4)) is_answerer = false;
  return is_answerer == sender_ns.has_value() ? stream.sender : stream.receiver;
}

}  // namespace uenic::testbench
