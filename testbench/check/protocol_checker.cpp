#include "testbench/check/protocol_checker.hpp"

#include <algorithm>
#include <utility>

#include "testbench/check/rules/header_rules.hpp"
#include "tlm/wire/nack_code.hpp"

namespace uenic::testbench {
namespace {

// No source sets either limit. An idle initiator clears after 1 ms in xdp2.
constexpr std::int64_t kClosePatienceNs = 1'000'000;
constexpr std::int64_t kClearPatienceNs = 10'000'000;

}  // namespace

ProtocolChecker::ProtocolChecker(const CheckerOptions& options, FindingSink sink)
    : options_(options), sink_([this, report = std::move(sink)](const Finding& finding) {
        ++counts_.findings;
        report(finding);
      }) {}

void ProtocolChecker::observe(const Sighting& frame) {
  const bool leaves = frame.src == options_.nic;
  if (!leaves && frame.dst != options_.nic) {
    ++counts_.of_others;
    return;
  }
  const std::int64_t queued_ns = leaves ? line_.depart(frame) : frame.time_ns;
  const wire::Pds& pds = frame.pds;
  if (!pds.is_request() && !pds.is_control() && !frame.is_reply()) return;
  if (!(leaves ? admit_leaving(frame) : admit_arriving(frame))) return;

  const std::int64_t heard_ns = queued_ns - options_.crossing_ns;
  if (frame.is_reply()) {
    observe_reply(frame);
  } else if (frame.takes_psn()) {
    observe_request(frame, heard_ns);
  } else if (Stream* const stream = find(frame.stream());
             stream != nullptr && !is_straggler(*stream, frame)) {
    stream->check.control(frame, heard_ns);
  }
  if (Stream* const opposite = pds.is_control() ? find_opposite(frame) : nullptr) {
    opposite->check.counter_control(frame);
    await_clear(*opposite);
  }
  if (leaves) check_clear_waits(frame.time_ns);
}

void ProtocolChecker::finish() {
  for (Stream& stream : streams_) stream.check.delivery().finish();
}

ProtocolChecker::Stream* ProtocolChecker::find(const StreamId& id) {
  const auto found = by_id_.find(id);
  if (found == by_id_.end()) return nullptr;
  streams_.splice(streams_.end(), streams_, found->second);
  return &*found->second;
}

ProtocolChecker::Stream* ProtocolChecker::find_opposite(const Sighting& packet) {
  return packet.pds.syn() ? nullptr : find({packet.dst, packet.src, packet.pds.dpdcid});
}

// One id space serves both roles, so of two directions that a SYN opened the older has ended.
StreamCheck* ProtocolChecker::forward_of(const Sighting& packet, const Stream* own) {
  Stream* const opposite = find_opposite(packet);
  if (opposite == nullptr || opposite == own) return nullptr;
  StreamCheck& forward = opposite->check;
  if (own != nullptr && own->check.delivery().start() && forward.is_older_than(own->check))
    return nullptr;
  return forward.is_returned_by(packet) ? &forward : nullptr;
}

StreamCheck ProtocolChecker::open(const Sighting& first, StreamCheck* forward) {
  const bool sends = first.src == options_.nic;
  ++(sends ? counts_.sending : counts_.receiving);
  const Vantage inbound = options_.receiver_rules ? Vantage::kReceiver : Vantage::kPath;
  return {first,
          {.vantage = sends ? Vantage::kSender : inbound,
           .sees_all = sees_all(),
           .close_patience_ns = kClosePatienceNs + options_.crossing_ns,
           .serial = counts_.sending + counts_.receiving},
          forward,
          judge_};
}

void ProtocolChecker::forget(StreamId id) {
  const auto stream = by_id_.extract(id).mapped();
  stream->check.delivery().finish();
  streams_.erase(stream);
}

bool ProtocolChecker::admit_arriving(const Sighting& frame) {
  const bool needs_watch = options_.receiver_rules && !frame.is_reply();
  if (frame.damaged) {
    const Stream* const stream = needs_watch ? find(frame.stream()) : nullptr;
    if (needs_watch && (stream != nullptr ? stream->check.lacks(frame) : !frame.pds.retx())) {
      damage_.damaged(frame);
    }
    return false;
  }
  if (needs_watch) damage_.sound(frame);
  if (frame.trimmed && (frame.pds.is_control() || frame.pds.is_ack())) return false;
  identities_.arrive(frame);
  return true;
}

bool ProtocolChecker::admit_leaving(const Sighting& frame) {
  check_sent_header(frame, judge_);
  const bool has_right_ids = identities_.leave(frame);
  // A request with a wrong id has still used its PSN.
  return !frame.is_reply() || (has_right_ids && damage_.reply(frame));
}

void ProtocolChecker::observe_request(const Sighting& packet, std::int64_t heard_ns) {
  const StreamId id = packet.stream();
  Stream* stream = find(id);
  StreamCheck* const forward = forward_of(packet, stream);
  if (stream == nullptr) {
    by_id_[id] = streams_.insert(streams_.end(), {id, open(packet, forward), std::nullopt});
    stream = &streams_.back();
    if (streams_.size() > std::max<std::size_t>(options_.max_connections, 1))
      forget(streams_.front().id);
  } else if (is_straggler(*stream, packet)) {
    return;
  } else if (ConnectionCheck& check = stream->check.delivery();
             check.is_foreign(packet) ||
             (forward != nullptr && stream->check.is_apart_from(*forward))) {
    check.finish();
    stream->predecessor = {check.start(), check.lowest(), check.highest()};
    stream->check = open(packet, forward);
  }
  stream->check.request(packet, heard_ns);
  if (!options_.has_gaps) stream->check.delivery().finish();
}

void ProtocolChecker::observe_reply(const Sighting& reply) {
  Stream* const stream = find(reply.stream());
  if (stream == nullptr || is_straggler(*stream, reply)) return;
  ++counts_.replies;
  stream->check.reply(reply);
  await_clear(*stream);
  if (!options_.has_gaps) stream->check.delivery().finish();
  if (reply.pds.is_nack() &&
      wire::nack_reaction(reply.pds.nack_code) == wire::NackReaction::kRestart) {
    forget(stream->id);
  }
}

// With gaps, a clear that does not show can still have been sent.
void ProtocolChecker::await_clear(Stream& stream) {
  const std::optional<std::int64_t> due_ns = stream.check.clears().due_since_ns();
  if (!sees_all() || !due_ns || std::exchange(stream.awaits_clear, true)) return;
  if (clear_waits_.size() > options_.max_connections) clear_waits_.pop_front();
  clear_waits_.emplace_back(*due_ns, stream.id);
}

void ProtocolChecker::check_clear_waits(std::int64_t now_ns) {
  const std::int64_t overdue_ns = now_ns - kClearPatienceNs - options_.crossing_ns;
  while (!clear_waits_.empty() && clear_waits_.front().first < overdue_ns) {
    const auto found = by_id_.find(clear_waits_.front().second);
    clear_waits_.pop_front();
    if (found == by_id_.end()) continue;
    Stream& stream = *found->second;
    ClearCheck& clears = stream.check.clears();
    if (clears.due_since_ns().value_or(now_ns) < overdue_ns) clears.give_up(now_ns);
    stream.awaits_clear = false;
    await_clear(stream);
  }
}

bool ProtocolChecker::is_straggler(const Stream& stream, const Sighting& frame) const {
  if (!stream.predecessor) return false;
  const Predecessor& before = *stream.predecessor;
  const ConnectionCheck& check = stream.check.delivery();
  const wire::Pds& pds = frame.pds;
  const auto is_old = [&](wire::Psn psn) {
    return before.covers(psn) && !Predecessor{{}, check.lowest(), check.highest()}.covers(psn);
  };
  if (pds.is_ack()) return is_old(pds.cack_psn) || (!pds.probe() && is_old(pds.ack_psn()));
  if (pds.is_nack()) return is_old(pds.nack_psn);
  if (!pds.syn()) {
    return is_old(pds.psn) && (check.is_foreign(frame) || wire::psn_later(check.lowest(), pds.psn));
  }
  const bool can_be_late = frame.src != options_.nic || pds.retx();
  return can_be_late && before.start == pds.start_psn() && check.is_foreign(frame);
}

}  // namespace uenic::testbench
