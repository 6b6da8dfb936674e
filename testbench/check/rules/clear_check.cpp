#include "testbench/check/rules/clear_check.hpp"

#include <fmt/core.h>

namespace uenic::testbench {

void ClearCheck::send(const Sighting& packet, std::int64_t heard_ns) {
  const wire::Pds& pds = packet.pds;
  if (pds.is_control(wire::kCtlClose) || pds.is_control(wire::kCtlCloseRequest)) end();
  if (has_ended_) return;
  if (pds.takes_psn() && !pds.retx() && !has_sent_new_) {
    has_sent_new_ = true;
    heard_.cover(pds.psn - 1);  // their ACKs can have come before the capture began
  }
  if (pds.is_control(wire::kCtlAckRequest) || (pds.takes_psn() && pds.retx())) {
    confirm_doubt(pds.psn);
  }
  if (!pds.is_request() && !pds.is_control(wire::kCtlClear)) return;
  const wire::Psn clear_psn = pds.is_request() ? pds.clear_psn() : pds.payload;
  check_early(packet, clear_psn);
  check_due(packet, clear_psn, heard_ns);
  if (!cleared_ || wire::psn_later(clear_psn, *cleared_)) cleared_ = clear_psn;
}

void ClearCheck::ack(const Sighting& ack, bool sound) {
  const wire::Pds& pds = ack.pds;
  has_responses_ |= ack.has_response();
  // No cack_psn can have stood in for the first copy of a guaranteed response.
  if (pds.asks_clear() && !pds.probe() && !pds.retx()) confirm_doubt(pds.ack_psn());
  heard_.add(pds);
  if (!sound || ack.defers_response()) return;
  settled_.add(pds);
  if (pds.asks_clear() && !pds.probe()) request(ack, pds.ack_psn());
  if (request_ && !request_->due_ns && !wire::psn_later(request_->psn, *settled_.through())) {
    request_->due_ns = ack.time_ns;
  }
}

void ClearCheck::ask(const Sighting& packet) {
  const std::optional<wire::Psn> through = settled_.through();
  if (!through || request_) return;
  request(packet, *through);
  if (request_) request_->due_ns = packet.time_ns;
}

std::optional<std::int64_t> ClearCheck::due_since_ns() const {
  return request_ && !has_ended_ ? request_->due_ns : std::nullopt;
}

void ClearCheck::give_up(std::int64_t now_ns) {
  if (!request_ || !request_->due_ns) return;
  request_->source.text = fmt::format("asks to clear PSN {}, but no clear follows in {} ns",
                                      request_->psn, now_ns - *request_->due_ns);
  judge_.report(request_->source);
  request_.reset();
}

void ClearCheck::check_early(const Sighting& packet, wire::Psn clear_psn) {
  const std::optional<wire::Psn> through = heard_.through();
  if (!has_responses_ || !has_sent_new_ || !through) return;
  judge_.count(rule::kEarlyClear);
  if (!wire::psn_later(clear_psn, *through)) return;
  if (doubt_ && doubt_->psn == *through + 1) return;
  Finding finding =
      Judge::finding(packet, rule::kEarlyClear,
                     fmt::format("clear_psn is {}, but the response to PSN {} has not come",
                                 clear_psn, *through + 1));
  if (sees_all_) return judge_.report(finding);
  doubt_ = Doubt{*through + 1, std::move(finding)};
}

void ClearCheck::check_due(const Sighting& packet, wire::Psn clear_psn, std::int64_t heard_ns) {
  if (!request_) return;
  if (!wire::psn_later(request_->psn, clear_psn)) return request_.reset();
  // A resend may be the stored bytes of its first copy.
  if (packet.pds.retx() || !request_->due_ns || *request_->due_ns >= heard_ns) return;
  // A paused line can hold packets that were built long before.
  if (++request_->chances <= kQueuedRequests) return;
  judge_.report(packet, rule::kMissingClear,
                fmt::format("clear_psn is {}, but frame {} asked to clear PSN {}", clear_psn,
                            request_->source.frame, request_->psn));
  request_.reset();
}

// Only the oldest request is followed, as a clear covers all before it.
void ClearCheck::request(const Sighting& by, wire::Psn psn) {
  if (has_ended_) return;
  judge_.count(rule::kMissingClear);
  if (cleared_ && !wire::psn_later(psn, *cleared_)) return;
  if (request_ && !wire::psn_later(request_->psn, psn)) return;
  request_ = Request{psn, Judge::finding(by, rule::kMissingClear, "")};
}

void ClearCheck::confirm_doubt(wire::Psn unanswered) {
  if (!doubt_ || doubt_->psn != unanswered) return;
  judge_.report(doubt_->finding);
  doubt_.reset();
}

}  // namespace uenic::testbench
