#include "testbench/check/rules/connection_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "tlm/wire/nack_code.hpp"

namespace uenic::testbench {
namespace {

constexpr std::int64_t kNoLimit = std::numeric_limits<std::int64_t>::max();
constexpr std::size_t kKeptSteps = 128;
constexpr std::size_t kKeptAcks = 8;
constexpr std::size_t kMaxSuspicions = 64;

constexpr unsigned copy_kind(bool trimmed, bool retx, bool marked) {
  return 1U << ((trimmed ? 4 : 0) + (retx ? 2 : 0) + (marked ? 1 : 0));
}

constexpr unsigned copy_kinds(bool trimmed, bool retx) {
  return copy_kind(trimmed, retx, false) | copy_kind(trimmed, retx, true);
}

std::uint64_t renewed_fields(const wire::Pds& pds) {
  return std::uint64_t{pds.req_cc_state} << 16 | static_cast<std::uint16_t>(pds.clear_psn_offset);
}

wire::Psn psn_at(std::int64_t index) { return static_cast<wire::Psn>(index); }

}  // namespace

ConnectionCheck::ConnectionCheck(const Sighting& first, Vantage vantage, bool from_start,
                                 const Judge& judge)
    : judge_(judge),
      vantage_(vantage),
      lowest_(first.pds.psn),
      highest_(first.pds.psn),
      highest_is_known_(from_start),
      marks_(from_start) {
  if (from_start) complete_from_ = highest_;
}

bool ConnectionCheck::has_seen(wire::Psn psn) const {
  return packets_.contains(index_of(psn)) || first_ack_of(index_of(psn));
}

bool ConnectionCheck::is_foreign(const Sighting& packet) const {
  const wire::Pds& pds = packet.pds;
  const bool is_far = std::abs(index_of(pds.psn) - highest_) > 2 * kWidestWindow;
  if (!pds.syn()) return is_far;
  if (start_ && *start_ != pds.start_psn()) return true;
  // Anywhere else, a SYN can be late.
  const bool is_new = vantage_ == Vantage::kSender && !pds.retx();
  return is_far || (is_new && (closed_ || !start_));
}

void ConnectionCheck::request(const Sighting& packet, std::int64_t heard_ns) {
  const wire::Pds& pds = packet.pds;
  const Index index = index_of(pds.psn);
  if (pds.syn()) start_ = pds.start_psn();
  lowest_ = std::min(lowest_, pds.syn() ? index_of(pds.start_psn()) : index);
  if (vantage_ == Vantage::kSender) check_resend(packet, index, heard_ns);
  if (closed_) return;
  check_window(packet, index);

  if (!pds.retx()) {
    // A new packet that lies beyond what an ACK named shows that the capture has a gap.
    if (index > highest_) resolve(unsent_, index - 1);
    if (!first_new_) first_new_ = index;
    // Its sender has heard of an arrival within the capture, so all earlier ones were sent before.
    const bool left_since = pds.is_request() && index_of(pds.clear_psn()) >= *first_new_;
    if (left_since && !complete_from_) complete_from_ = index;
    highest_is_known_ |= vantage_ == Vantage::kSender || left_since;
  }
  highest_ = std::max(highest_, index);
  if (packet.pds.is_control(wire::kCtlClose)) close_ = index;
  note_copy(packet, index);
  forget_old_packets();
}

void ConnectionCheck::control(const Sighting& packet) {
  const Index index = index_of(packet.pds.psn);
  if (packet.pds.is_control(wire::kCtlAckRequest) && has_arrived(index)) note_copy(packet, index);
}

bool ConnectionCheck::reply(const Sighting& reply) {
  const wire::Pds& pds = reply.pds;
  if (closed_) return false;
  if (pds.is_nack()) {
    follow_nack(reply);
    return false;
  }
  // The second ACK of a deferred response can have the same PDS header as the first.
  const auto named = pds.probe() ? packets_.end() : packets_.find(index_of(pds.ack_psn()));
  const bool is_awaited = named != packets_.end() && named->second.is_wanted_again;
  if (!is_awaited && std::ranges::find(latest_acks_, pds) != latest_acks_.end()) return false;
  if (latest_acks_.size() == kKeptAcks) latest_acks_.erase(latest_acks_.begin());
  latest_acks_.push_back(pds);

  std::vector<Index> selected;  // beyond cack_psn, by ack_psn or a SACK bit
  const Index cack = index_of(pds.cack_psn);
  if (!pds.probe() && pds.ack_psn_offset > 0) selected.push_back(cack + pds.ack_psn_offset);
  for (int bit = 0; bit < 64; ++bit) {
    const int ahead = pds.sack_psn_offset + bit;
    if ((pds.sack_bitmap >> bit & 1) != 0 && ahead > 0) selected.push_back(cack + ahead);
  }

  follow_window(pds);
  const bool at_receiver = vantage_ == Vantage::kReceiver;
  const bool is_sound = (!at_receiver || check_received(reply, selected)) &&  //
                        check_sent(reply, selected);
  // An ACK that only asks for a close names an old packet, and has no mark or counts of its own.
  const bool has_trigger =
      !pds.probe() && !(pds.asks_close() && pds.service_time == wire::kServiceTimeTooLong);
  if (at_receiver && has_trigger) {
    check_c_flag(reply, pds.ack_psn());
    if (pds.has_extension()) judge_.count(rule::kWrongCeCount);
    if (auto fault = marks_.answer(pds)) {
      judge_.report(reply, rule::kWrongCeCount, std::move(*fault));
    }
  }
  // A sender drops a false ACK whole, so a resend after it is no second fault.
  if (is_sound) credit(reply, selected);
  return is_sound;
}

void ConnectionCheck::finish() {
  resolve(overruns_, std::numeric_limits<Index>::min());
  resolve(unsent_, std::numeric_limits<Index>::min());
}

ConnectionCheck::Index ConnectionCheck::index_of(wire::Psn psn) const {
  return highest_ + wire::psn_distance(psn, highest());
}

bool ConnectionCheck::has_arrived(Index index) const {
  const auto found = packets_.find(index);
  if (found == packets_.end()) return false;
  const unsigned whole = copy_kinds(false, false) | copy_kinds(false, true);
  return (found->second.copies & whole) != 0 || found->second.acked;
}

std::optional<ConnectionCheck::Acked> ConnectionCheck::first_ack_of(Index index) const {
  const auto packet = packets_.find(index);
  if (packet != packets_.end() && packet->second.acked) return packet->second.acked;
  const auto step = cumulative_.lower_bound(index);
  return step != cumulative_.end() ? std::optional(step->second) : std::nullopt;
}

void ConnectionCheck::check_window(const Sighting& packet, Index index) {
  // With SYN, the sender has had no ACK to learn the window from.
  // A sender that has failed closes wherever it stands.
  if (!window_end_ || packet.pds.syn() || packet.pds.is_control(wire::kCtlClose)) return;
  judge_.count(rule::kWindowOverrun);
  if (index <= *window_end_) return;
  Finding overrun =
      Judge::finding(packet, rule::kWindowOverrun,
                     fmt::format("PSN {} is beyond {}, the last that any ACK has allowed",
                                 psn_at(index), psn_at(*window_end_)));
  // clear_psn can tell of an ACK that the capture missed; not so -1, which is always safe to send.
  const int behind = -packet.pds.clear_psn_offset;
  if (behind <= 1 || behind > std::int64_t{window_pkts_}) return judge_.report(overrun);
  if (index - behind > highest_) suspect(overruns_, index, std::move(overrun));
}

void ConnectionCheck::check_resend(const Sighting& packet, Index index, std::int64_t heard_ns) {
  if (window_end_ || !cumulative_.empty()) judge_.count(rule::kResendOfAcked);
  const auto earlier = packets_.find(index);
  if (!packet.pds.retx()) {
    judge_.count(rule::kResendWithoutRetx);
    if (earlier == packets_.end()) return;
    const std::optional<std::uint64_t> first_copy = earlier->second.first_copy;
    if (!first_copy || *first_copy == renewed_fields(packet.pds)) return;
    judge_.report(packet, rule::kResendWithoutRetx,
                  fmt::format("PSN {} is sent again with RETX = 0", psn_at(index)));
  }
  const std::optional<Acked> acked = first_ack_of(index);
  if (!acked || acked->time_ns >= heard_ns) return;
  // A sender may repeat a packet that has arrived, to get its missing response.
  if (earlier != packets_.end() && earlier->second.is_wanted_again) return;
  if (has_responses_ && !closed_ && !answered_.has(packet.pds.psn)) return;
  judge_.report(packet, rule::kResendOfAcked,
                fmt::format("PSN {} is sent again {} ns after frame {} acknowledged it",
                            psn_at(index), packet.time_ns - acked->time_ns, acked->frame));
}

void ConnectionCheck::note_copy(const Sighting& packet, Index index) {
  Packet& known = packets_[index];
  known.copies |=
      static_cast<std::uint8_t>(copy_kind(packet.trimmed, packet.pds.retx(), packet.marked));
  if (!known.first_copy && !packet.pds.retx()) known.first_copy = renewed_fields(packet.pds);
  if (vantage_ == Vantage::kReceiver && !packet.trimmed) marks_.arrive(packet);
}

void ConnectionCheck::follow_nack(const Sighting& nack) {
  const std::uint8_t code = nack.pds.nack_code;
  const bool of_trimmed = code == wire::kNackTrimmed || code == wire::kNackTrimmedLastHop;
  if (of_trimmed && vantage_ == Vantage::kReceiver) check_c_flag(nack, nack.pds.nack_psn);
  const auto packet = packets_.find(index_of(nack.pds.nack_psn));
  if (packet != packets_.end() &&
      (code == wire::kNackTrimmedAck || code == wire::kNackDataNotStored)) {
    packet->second.is_wanted_again = true;
  }
}

// The sender may not have heard of a narrower window yet, so the widest counts.
void ConnectionCheck::follow_window(const wire::Pds& ack) {
  if (ack.has_sack()) {
    window_pkts_ = static_cast<std::uint32_t>(ack.mpr * kPsnsPerMpr);
  } else if (!window_end_) {
    return;
  }
  const Index end = window_pkts_ == 0 ? kNoLimit : index_of(ack.cack_psn) + window_pkts_;
  window_end_ = std::max(window_end_.value_or(end), end);
  resolve(overruns_, *window_end_);
}

bool ConnectionCheck::check_sent(const Sighting& ack, const std::vector<Index>& selected) {
  const Index cack = index_of(ack.pds.cack_psn);
  const Index least = ack.pds.probe() ? cack : cack + std::min<Index>(ack.pds.ack_psn_offset, 0);
  if (highest_is_known_) judge_.count(rule::kAckNeverSent);
  if (start_ && least < lowest_ - 1) {
    judge_.report(ack, rule::kAckNeverSent,
                  fmt::format("acknowledges PSN {}, but the connection starts at {}", psn_at(least),
                              *start_));
    return false;
  }
  const Index most = selected.empty() ? cack : std::ranges::max(selected);
  if (most <= highest_) return true;
  if (!highest_is_known_) return vantage_ != Vantage::kSender;
  suspect(unsent_, most,
          Judge::finding(ack, rule::kAckNeverSent,
                         fmt::format("acknowledges PSN {}, but the highest sent is {}",
                                     psn_at(most), highest())));
  return false;
}

bool ConnectionCheck::check_received(const Sighting& ack, const std::vector<Index>& selected) {
  if (!complete_from_) return true;
  judge_.count(rule::kAckNotReceived);
  if (ack.pds.has_sack()) judge_.count(rule::kWrongSackBit);
  const auto is_sound = [&](Index index, std::string_view name, std::string_view field) {
    if (index < *complete_from_ || has_arrived(index)) return true;
    judge_.report(ack, name,
                  fmt::format("{} covers PSN {}, which has not arrived", field, psn_at(index)));
    return false;
  };
  const Index cack = index_of(ack.pds.cack_psn);
  const Index credited = cumulative_.empty() ? lowest_ - 1 : cumulative_.rbegin()->first;
  // The reference provider takes a close to cover whatever is missing before it.
  const bool answers_close = !ack.pds.probe() && close_ == cack + ack.pds.ack_psn_offset;
  for (Index index = std::max(credited + 1, *complete_from_); index <= cack && !answers_close;
       ++index) {
    if (!is_sound(index, rule::kAckNotReceived, "cack_psn")) return false;
  }
  return std::ranges::all_of(selected, [&](Index index) {
    const bool is_trigger = !ack.pds.probe() && index == cack + ack.pds.ack_psn_offset;
    return is_trigger ? is_sound(index, rule::kAckNotReceived, "ack_psn")
                      : is_sound(index, rule::kWrongSackBit, "the bitmap");
  });
}

void ConnectionCheck::check_c_flag(const Sighting& reply, wire::Psn psn) {
  const auto found = packets_.find(index_of(psn));
  if (!complete_from_ || found == packets_.end()) return;
  judge_.count(rule::kWrongCFlag);
  // Any copy can be the trigger, but RETX narrows them down.
  const bool trimmed = reply.pds.is_nack();
  const unsigned copies = found->second.copies;
  const bool has_like_copy = (copies & copy_kinds(trimmed, reply.pds.retx())) != 0;
  const bool retx = has_like_copy == reply.pds.retx();
  const bool flag = reply.pds.c_flag();
  if ((copies & copy_kinds(trimmed, retx)) != copy_kind(trimmed, retx, !flag)) return;
  judge_.report(reply, rule::kWrongCFlag,
                fmt::format("M = {:d}, but PSN {} arrived {} a CE mark", flag, psn,
                            flag ? "without" : "with"));
}

void ConnectionCheck::credit(const Sighting& ack, const std::vector<Index>& selected) {
  const wire::Pds& pds = ack.pds;
  const Index cack = index_of(pds.cack_psn);
  const bool saw_trigger = !pds.probe() && has_arrived(cack + pds.ack_psn_offset);
  const Acked now{ack.frame, ack.time_ns};
  for (const Index index : selected) {
    if (!first_ack_of(index)) packets_[index].acked = now;
  }
  if (cumulative_.empty() || cack > cumulative_.rbegin()->first) cumulative_.emplace(cack, now);
  if (cumulative_.size() > kKeptSteps) cumulative_.erase(cumulative_.begin());
  follow_answers(ack);

  // Once ACKs have named as many packets as the receiver holds, none from before the capture is
  // left. A kept response spoils the count, as it holds cack_psn back without a hole.
  if (!complete_from_ && vantage_ != Vantage::kSender && saw_trigger && pds.has_nscc_state() &&
      !first_ack_of(cack + 1) &&
      pds.ooo_count == std::count_if(packets_.upper_bound(cack), packets_.end(),
                                     [](const auto& entry) { return entry.second.acked; })) {
    complete_from_ = cack + 1;
    highest_ = std::max({highest_, cack, packets_.rbegin()->first});
    highest_is_known_ = true;
  }
  if (close_ && (cack >= *close_ || (!pds.probe() && cack + pds.ack_psn_offset == *close_))) {
    closed_ = true;
    cumulative_.emplace(*close_, now);
    packets_.clear();
    cumulative_.erase(cumulative_.begin(), std::prev(cumulative_.end()));
  }
  forget_old_packets();
}

void ConnectionCheck::follow_answers(const Sighting& ack) {
  const wire::Pds& pds = ack.pds;
  has_responses_ |= ack.has_response();
  const auto named = pds.probe() ? packets_.end() : packets_.find(index_of(pds.ack_psn()));
  if (named != packets_.end()) named->second.is_wanted_again = ack.defers_response();
  answered_.add(pds);
  // A clear moves the receiver's window without an ACK, so the sender may count from its own base.
  const std::optional<wire::Psn> base = answered_.through();
  if (!window_end_ || !base) return;
  window_end_ = std::max(*window_end_, index_of(*base) + window_pkts_);
  resolve(overruns_, *window_end_);
}

void ConnectionCheck::forget_old_packets() {
  Index oldest = highest_ - kWidestWindow - kKeptBehind;
  if (complete_from_) complete_from_ = std::max(*complete_from_, oldest);
  if (!cumulative_.empty()) {
    const Index cack = cumulative_.rbegin()->first;
    oldest = std::max(oldest, cack - kKeptBehind);
    if (complete_from_) complete_from_ = std::max(*complete_from_, cack + 1);
  }
  packets_.erase(packets_.begin(), packets_.lower_bound(oldest));
  packets_.erase(packets_.upper_bound(highest_ + kWidestWindow), packets_.end());
}

void ConnectionCheck::suspect(std::vector<Suspicion>& list, Index index, Finding finding) {
  if (list.size() == kMaxSuspicions) resolve(list, std::numeric_limits<Index>::min());
  list.push_back({index, std::move(finding)});
}

void ConnectionCheck::resolve(std::vector<Suspicion>& list, Index excused) {
  for (const Suspicion& suspicion : list) {
    if (suspicion.index > excused) judge_.report(suspicion.finding);
  }
  list.clear();
}

}  // namespace uenic::testbench
