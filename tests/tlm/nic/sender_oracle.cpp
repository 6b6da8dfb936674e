#include "tests/tlm/nic/sender_oracle.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace uenic::test {
namespace {

using model::ResendCause;

constexpr std::int64_t kPipelineNs = 20;  // from a tick to its first resend

template <typename... Values>
void require(bool holds, fmt::format_string<Values...> otherwise, Values&&... values) {
  if (!holds) throw std::runtime_error(fmt::format(otherwise, std::forward<Values>(values)...));
}

bool covers(const StoryAck& ack, int packet) {
  const int bit = packet - ack.sack_base;
  return packet <= ack.cack || packet == ack.packet ||
         (bit >= 0 && bit < 64 && (ack.sack_bitmap >> bit & 1) != 0);
}

double delay_signal(std::int64_t delta_ns) {
  if (delta_ns <= 0) return 0;
  double signal = 1.0 / 16;
  for (std::int64_t edge_ns = 1000; edge_ns <= 8000 && delta_ns > edge_ns; edge_ns *= 2)
    signal *= 2;
  return signal;
}

}  // namespace

SenderOracle::SenderOracle(const config::Settings& settings, wire::Psn start,
                           std::map<std::string, int>& seen)
    : settings_(settings),
      start_(start),
      seen_(seen),
      rate_gbps_(settings.nic.line_rate_mbps / 1000.0) {}

std::vector<int> SenderOracle::waiting_in(int message) const {
  std::vector<int> found;
  for (const int packet : waiting_) {
    if (packets_.at(static_cast<std::size_t>(packet)).message == message) found.push_back(packet);
  }
  return found;
}

std::int64_t SenderOracle::timeout_ns(const Timer& timer) const {
  return std::llround(settings_.retransmit.timeout_ns *
                      std::pow(settings_.retransmit.backoff, timer.expiries));
}

bool SenderOracle::is_lost(int packet, std::int64_t evidence_ns) const {
  const Packet& state = packets_.at(static_cast<std::size_t>(packet));
  return settings_.retransmit.fast && least_rtt_ns_ && packet < highest_acked_ &&
         evidence_ns > state.sent_ns + *least_rtt_ns_ / 4;
}

void SenderOracle::settle(std::int64_t now_ns) {
  if (failed_) return;
  for (const auto& [packet, cause] : owed_) {
    require(false, "packet {} was not resent for a {}", packet, name_of(cause));
  }
  for (const auto& [message, timer] : timers_) require_in_time(message, now_ns);
}

void SenderOracle::require_in_time(int message, std::int64_t now_ns) const {
  const Timer& timer = timers_.at(message);
  const std::int64_t start_ns = std::max(timer.started_ns, timer.lazy ? progress_ns_ : 0);
  require(now_ns <= start_ns + timeout_ns(timer) + settings_.retransmit.tick_ns + kPipelineNs,
          "the timer of message {}, started at {} ns, is late", message, timer.started_ns);
}

void SenderOracle::send(int packet, int message, std::int64_t now_ns) {
  if (failed_) return;
  if (static_cast<std::size_t>(packet) == packets_.size()) {
    packets_.push_back({.message = message, .sent_ns = now_ns});
    waiting_.insert(packet);
    timers_.try_emplace(message, Timer{.started_ns = now_ns});
  } else if (waiting_.contains(packet)) {
    leave(packet, now_ns);
  }
}

void SenderOracle::leave(int packet, std::int64_t now_ns) {
  Packet& state = packets_.at(static_cast<std::size_t>(packet));
  state.sent_ns = now_ns;
  state.resent = true;
  if (waiting_in(state.message).at(0) == packet) timers_.at(state.message).started_ns = now_ns;
}

void SenderOracle::ack(const StoryAck& ack, const model::Txn& result, std::int64_t now_ns) {
  if (failed_) return;
  std::map<int, int> oldest;
  for (const auto& [message, timer] : timers_) oldest[message] = waiting_in(message).at(0);
  for (const int packet : waiting_) {
    if (covers(ack, packet)) highest_acked_ = std::max(highest_acked_, packet);
  }
  const std::size_t newly =
      std::erase_if(waiting_, [&](int packet) { return covers(ack, packet); });
  ++seen_[ack.cack < cack_ ? "overtaken ack" : "ack"];
  cack_ = std::max(cack_, ack.cack);
  if (newly != 0) progress_ns_ = now_ns;
  const std::int64_t rtt_ns = now_ns - ack.echo_ns;
  least_rtt_ns_ = std::min(rtt_ns, least_rtt_ns_.value_or(rtt_ns));
  most_rtt_ns_ = std::max(rtt_ns, most_rtt_ns_);
  newest_echo_ns_ = std::max(newest_echo_ns_, ack.echo_ns);

  const model::SackResult& sack = result.sack;
  require(sack.newly_acked == newly, "newly_acked is {}, not {}", sack.newly_acked, newly);
  require(sack.outstanding == waiting_.size(), "outstanding is {}, not {}", sack.outstanding,
          waiting_.size());
  require(sack.cack_psn - start_ == static_cast<wire::Psn>(cack_), "cack is not {}", cack_);
  require(result.signal.has_rtt && result.signal.rtt_ns == rtt_ns, "RTT is not {}", rtt_ns);
  restart_timers(oldest, ack, now_ns);
  steer(ack, result, now_ns);
  for (const int packet : waiting_) {
    if (is_lost(packet, newest_echo_ns_)) owed_[packet] = ResendCause::kSack;
  }
}

void SenderOracle::restart_timers(const std::map<int, int>& oldest, const StoryAck& ack,
                                  std::int64_t now_ns) {
  const auto holds = [&](int message, int packet) {
    const auto index = static_cast<std::size_t>(packet);
    return index < packets_.size() && packets_[index].message == message;
  };
  for (const auto& [message, packet] : oldest) {
    if (waiting_.contains(packet)) continue;
    timers_.erase(message);
    if (waiting_in(message).empty()) continue;
    const bool lazy = !holds(message, ack.packet) && !holds(message, cack_ + 1);
    timers_[message] = {.started_ns = now_ns, .lazy = lazy};
  }
}

void SenderOracle::steer(const StoryAck& ack, const model::Txn& result, std::int64_t now_ns) {
  const std::int64_t delta_ns = now_ns - ack.echo_ns - settings_.cc.rtt_target_ns;
  const double marked = std::ceil(4.0 * ack.ce_count / ack.pkt_count) / 4;
  const double signal = marked / 4 + delay_signal(delta_ns) * 3 / 4;
  double gbps = rate_gbps_;
  if (signal > 0 && ack.echo_ns > cut_ns_) {
    ++seen_["cut"];
    gbps = cut_rate(signal);
    cut_ns_ = changed_ns_ = now_ns;
  } else if (signal == 0 && ack.echo_ns > changed_ns_) {
    ++seen_["raise"];
    gbps = gbps * (delta_ns < -500 ? 9.0 / 8 : 1) +
           std::min(settings_.cc.increase_mbps / 1000.0, gbps / 8);
    changed_ns_ = now_ns;
  }
  set_rate(gbps, result);
}

double SenderOracle::cut_rate(double signal) const {
  double softening = 1;
  for (const unsigned share : {64U, 128U, 256U}) {
    const unsigned edge_mbps = settings_.nic.line_rate_mbps / share;
    if (std::round(1000 * rate_gbps_) < edge_mbps) softening *= 2;
  }
  return rate_gbps_ * (1 - signal * (1 - 1 / settings_.cc.decrease_factor) / softening);
}

void SenderOracle::set_rate(double gbps, const model::Txn& result) {
  gbps = std::clamp(gbps, settings_.cc.min_rate_mbps / 1e3, settings_.nic.line_rate_mbps / 1e3);
  // Going on from the NIC's value keeps its rounding from adding up.
  rate_gbps_ = result.rate.rate_mbps / 1000.0;
  require(std::abs(rate_gbps_ - gbps) <= 0.001 + gbps * 2e-4, "the rate is {}, not {}", rate_gbps_,
          gbps);
}

void SenderOracle::nack(int packet, bool retx, const model::Txn& result, std::int64_t now_ns) {
  if (failed_ || !waiting_.contains(packet)) return;
  if (retx) cut_for_overflow(result, now_ns);
  // Once a loss: a NACK of the first copy is old news if that was replaced already. So is
  // one of a resend that comes sooner after the latest copy than any round trip.
  const Packet& state = packets_.at(static_cast<std::size_t>(packet));
  if (retx ? now_ns - state.sent_ns >= 512 : !state.resent) {
    owed_[packet] = ResendCause::kNack;
  }
}

void SenderOracle::decide(const model::Txn& result, std::int64_t now_ns) {
  const auto packet = static_cast<int>(result.sack.psn - start_);
  const ResendCause cause = result.timer.resend;
  require(!failed_, "a failed connection acts on packet {}", packet);
  require(waiting_.contains(packet), "packet {} waits for no ACK", packet);
  if (cause != ResendCause::kSack && cause != ResendCause::kNack && !owed_.contains(packet)) {
    expire(packet, result, now_ns);
  }
  if (failed_) return;
  require(owed_.contains(packet) && owed_.at(packet) == cause, "packet {} is resent for no {}",
          packet, name_of(cause));
  ++seen_[std::string(name_of(cause))];
  owed_.erase(packet);
  leave(packet, now_ns);
}

void SenderOracle::expire(int packet, const model::Txn& result, std::int64_t now_ns) {
  const int message = packets_.at(static_cast<std::size_t>(packet)).message;
  const std::vector<int> waiting = waiting_in(message);
  Timer& timer = timers_.at(message);
  require(packet == waiting.at(0), "a timeout starts at packet {}, not {}", packet, waiting.at(0));
  require(now_ns >= timer.started_ns + timeout_ns(timer),
          "the timer of packet {}, started at {} ns after {} expiries, is early", packet,
          timer.started_ns, timer.expiries);
  require_in_time(message, now_ns);
  if (std::exchange(timer.lazy, false)) ++seen_["lazy timer"];

  failed_ = timer.expiries++ == settings_.retransmit.max_retries;
  require(failed_ == (result.timer.error == model::ErrorCause::kRetryLimit),
          "expiry {} of packet {} is misjudged against the limit", timer.expiries, packet);
  if (failed_) {
    ++seen_["retry limit"];
    return;
  }
  for (const int other : waiting) {
    if (other < highest_acked_ || packet > highest_acked_) owed_[other] = ResendCause::kTimeout;
  }
  cut_for_overflow(result, now_ns);
}

void SenderOracle::cut_for_overflow(const model::Txn& result, std::int64_t now_ns) {
  // "Unless there was a cut within an RTT": any estimate lies between the extreme samples.
  const std::int64_t since_ns = now_ns - cut_ns_;
  const bool must_cut = cut_ns_ < 0 || (least_rtt_ns_ && since_ns > most_rtt_ns_);
  const bool may_cut = must_cut || since_ns >= least_rtt_ns_.value_or(1);
  const bool cuts = must_cut || (may_cut && result.rate.action == model::RateAction::kCut);
  if (cuts) cut_ns_ = changed_ns_ = now_ns;
  set_rate(cuts ? cut_rate(1) : rate_gbps_, result);
}

}  // namespace uenic::test
