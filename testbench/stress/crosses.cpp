#include "testbench/stress/crosses.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "tlm/wire/parse.hpp"

namespace uenic::testbench {
namespace {

template <typename Value>
std::optional<unsigned> place_among(Value value, std::initializer_list<Value> values) {
  const Value* found = std::ranges::find(values, value);
  if (found == values.end()) return std::nullopt;
  return static_cast<unsigned>(found - values.begin());
}

/// On an axis of Crosses::pairs_.
std::optional<unsigned> place_of_event(const model::Txn& txn) {
  using enum model::EventKind;
  if (txn.sack.verdict != model::Verdict::kAccepted) return std::nullopt;
  return place_among(txn.ev.kind, {kAck, kNack, kSend, kResend, kStep});
}

/// On the last axis of Crosses::parser_paths_, if the RTL's parser took the frame for that.
std::optional<unsigned> place_of_header(const RtlCommit& commit, const wire::ParsedFrame& frame) {
  using enum wire::PdsType;
  const model::FrameVerdict verdict = commit.fields.verdict;
  if (verdict != model::FrameVerdict::kAck && verdict != model::FrameVerdict::kNack &&
      commit.request.kind == model::RequestKind::kNone) {
    return std::nullopt;
  }
  return place_among(frame.pds.is_request() ? kRudRequest : frame.pds.type,
                     {kAck, kAckCc, kAckCcx, kNack, kNackCcx, kRudRequest, kControl});
}

Cross::Axis verdict_names() {
  Cross::Axis names;
  for (unsigned verdict = 0; verdict <= static_cast<unsigned>(model::FrameVerdict::kRequest);
       ++verdict) {
    names.push_back(name_of(static_cast<model::FrameVerdict>(verdict)));
  }
  return names;
}

}  // namespace

Cross::Cross(std::string_view group, std::vector<Axis> axes)
    : group_(group), axes_(std::move(axes)) {
  std::size_t points = 1;
  for (const Axis& axis : axes_) points *= axis.size();
  hits_.resize(points);
}

void Cross::hit(std::initializer_list<unsigned> places) {
  std::size_t point = 0;
  const unsigned* place = places.begin();
  for (const Axis& axis : axes_) point = point * axis.size() + *place++;
  ++hits_.at(point);
}

void Cross::append_to(CoverCounts& counts) const {
  for (std::size_t point = 0; point < hits_.size(); ++point) {
    std::string name(group_);
    std::size_t stride = hits_.size();
    for (const Axis& axis : axes_) {
      name += stride == hits_.size() ? ": " : ", ";
      stride /= axis.size();
      name += axis[point / stride % axis.size()];
    }
    counts.emplace_back(std::move(name), hits_[point]);
  }
}

Crosses::Crosses()
    : window_("wrap", {{"within the PSNs", "across their wrap"},
                       {"no hole", "hole"},
                       {"ACK", "expiry", "resend on a NACK", "resend on SACK evidence"}}),
      cells_("rate cell", {{"npm 0", "npm 1", "npm 2", "npm 3"},
                           {"c 0", "c 1"},
                           {"ce 0", "ce 1", "ce 2", "ce 3", "ce 4", "ce 5", "ce 6", "ce 7"},
                           {"delta 0", "delta 1", "delta 2", "delta 3", "delta 4", "delta 5",
                            "delta 6", "delta 7"}}),
      parser_paths_("parser path",
                    {{"no tag", "1 tag", "2 tags"},
                     {"IPv4", "IPv6"},
                     {"no options", "options"},
                     {"UDP", "native"},
                     {"ACK", "ACK_CC", "ACK_CCX", "NACK", "NACK_CCX", "request", "control"}}),
      verdicts_("parser verdict", {verdict_names()}),
      requests_("request", {{"SYN", "opened by the peer", "return direction"},
                            {"data", "trimmed", "trimmed at the last hop", "close", "probe",
                             "query", "no-op", "close request", "clear", "notice", "unassigned"}}),
      nacks_("NACK taken",
             {{"unordered", "ordered"}, {"no action", "resend", "restart", "fail", "later"}}),
      pairs_("back to back", {{"ACK", "NACK", "send", "resend", "step"},
                              {"then ACK", "then NACK", "then send", "then resend", "then step"}}) {
}

void Crosses::sample(const RtlCommit& commit, const model::Txn* before) {
  const model::Txn& txn = commit.txn;
  if (commit.frame) sample_frame(commit, *commit.frame);
  if (txn.sack.verdict != model::Verdict::kAccepted) return;
  sample_window(txn);
  if (txn.ev.kind == model::EventKind::kNack) {
    nacks_.hit({txn.sack.in_order, static_cast<unsigned>(txn.ev.action)});
  }
  // A cell counts when it moves a rate; the RTL reads one for every event.
  if (txn.signal.steers && txn.rate.action != model::RateAction::kHold) {
    const unsigned cell = txn.rate.cell_index;
    cells_.hit({cell >> 7, cell >> 6 & 1, cell >> 3 & 7, cell & 7});
  }
  const std::optional<unsigned> first = before != nullptr ? place_of_event(*before) : std::nullopt;
  const std::optional<unsigned> second = place_of_event(txn);
  if (first && second) pairs_.hit({*first, *second});
}

void Crosses::sample(const model::RequestFields& request, const model::Receipt& receipt) {
  if (!receipt.found || receipt.is_flush) return;
  const unsigned direction = receipt.is_return ? 2 : 1;
  requests_.hit({request.syn ? 0 : direction, static_cast<unsigned>(request.kind) - 1});
}

void Crosses::sample_window(const model::Txn& txn) {
  const model::SackResult& sack = txn.sack;
  const std::optional<unsigned> what =
      place_among(true, {txn.ev.kind == model::EventKind::kAck, txn.timer.expired,
                         txn.timer.resend == model::ResendCause::kNack,
                         txn.timer.resend == model::ResendCause::kSack});
  if (!what) return;
  const bool wraps = sack.used > 1 && sack.base_psn + sack.used - 1 < sack.base_psn;
  window_.hit({wraps, sack.outstanding > sack.used - sack.acked_span, *what});
}

void Crosses::sample_frame(const RtlCommit& commit, const OwnedFrame& frame) {
  verdicts_.hit({static_cast<unsigned>(commit.fields.verdict)});
  const wire::ParsedFrame parsed = wire::parse_frame(frame.bytes);
  const std::optional<unsigned> header = place_of_header(commit, parsed);
  if (parsed.status != wire::FrameStatus::kOk || !header) return;
  parser_paths_.hit({parsed.ethernet.vlan_count, parsed.ip.src.is_v6(), parsed.ip.option_bytes != 0,
                     parsed.encapsulation == wire::Encapsulation::kNative, *header});
}

void Crosses::append_to(CoverCounts& counts) const {
  for (const Cross* cross :
       {&window_, &cells_, &parser_paths_, &verdicts_, &requests_, &nacks_, &pairs_}) {
    cross->append_to(counts);
  }
}

}  // namespace uenic::testbench
