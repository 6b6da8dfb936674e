#include "testbench/check/protocol_checker.hpp"

#include <utility>

#include "tlm/wire/nack_code.hpp"

namespace uenic::bench {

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
  if (frame.takes_psn()) return observe_request(frame, queued_ns);
  if (!frame.is_reply() && !frame.pds.is_control()) return;

  Stream* const stream = find(frame.stream());
  if (stream == nullptr || is_straggler(*stream, frame)) return;
  if (frame.pds.is_control()) return stream->check.control(frame);
  ++counts_.replies;
  stream->check.reply(frame);
  if (!options_.has_gaps) stream->check.finish();
  if (frame.pds.is_nack() &&
      wire::nack_reaction(frame.pds.nack_code) == wire::NackReaction::kRestart) {
    forget(stream->id);
  }
}

void ProtocolChecker::finish() {
  for (Stream& stream : streams_) stream.check.finish();
}

ProtocolChecker::Stream* ProtocolChecker::find(const StreamId& id) {
  const auto found = by_id_.find(id);
  if (found == by_id_.end()) return nullptr;
  streams_.splice(streams_.end(), streams_, found->second);
  return &*found->second;
}

ConnectionCheck ProtocolChecker::open(const Sighting& first) {
  const bool sends = first.src == options_.nic;
  ++(sends ? counts_.sending : counts_.receiving);
  const Vantage inbound = options_.receiver_rules ? Vantage::kReceiver : Vantage::kPath;
  return {first, sends ? Vantage::kSender : inbound, sink_, counts_.judged};
}

void ProtocolChecker::forget(StreamId id) {
  const auto stream = by_id_.extract(id).mapped();
  stream->check.finish();
  streams_.erase(stream);
}

void ProtocolChecker::observe_request(const Sighting& packet, std::int64_t queued_ns) {
  const StreamId id = packet.stream();
  Stream* stream = find(id);
  if (stream == nullptr) {
    if (streams_.size() >= options_.max_connections) forget(streams_.front().id);
    by_id_[id] = streams_.insert(streams_.end(), {id, open(packet), std::nullopt});
    stream = &streams_.back();
  } else if (is_straggler(*stream, packet)) {
    return;
  } else if (ConnectionCheck& check = stream->check; check.is_foreign(packet)) {
    check.finish();
    stream->predecessor = {check.start(), check.lowest(), check.highest()};
    check = open(packet);
  }
  stream->check.request(packet, queued_ns - options_.crossing_ns);
  if (!options_.has_gaps) stream->check.finish();
}

bool ProtocolChecker::is_straggler(const Stream& stream, const Sighting& frame) const {
  if (!stream.predecessor) return false;
  const Predecessor& before = *stream.predecessor;
  const ConnectionCheck& check = stream.check;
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

}  // namespace uenic::bench
