#include "tlm/roce/roce_nic.hpp"

#include <algorithm>
#include <utility>

#include "tlm/sim/hash.hpp"

// Queue pairs: their life, timers and completions. roce_nic_line.cpp has the two sides of the line.
namespace uenic::roce {

RoceNic::RoceNic(const sc_core::sc_module_name& name, sim::Calendar& calendar,
                 const NicConfig& config, const wire::IpAddress& address,
                 const wire::MacAddress& mac, Directory directory, Observer& observer)
    : sc_module(name),
      calendar_(calendar),
      config_(config),
      address_(address),
      mac_(mac),
      cnp_priority_(config.classes.cnp_dscp == config.classes.dscp
                        ? config.classes.priority
                        : wire::priority_of(config.classes.cnp_dscp)),
      directory_(std::move(directory)),
      observer_(observer),
      memory_("memory", calendar),
      pauses_(config.line_rate_mbps),
      pause_requests_(config.receive_buffer.pause_quanta, config.line_rate_mbps) {}

RoceNic::QueuePair& RoceNic::create(const host::Peer& peer, PsnSpace psns) {
  constexpr std::uint32_t kLastNumber = 0xFF'FFFE;
  do {
    last_number_ = last_number_ == kLastNumber ? 2 : last_number_ + 1;
  } while (pairs_.contains(last_number_));
  return pairs_
      .emplace(last_number_,
               QueuePair{last_number_, peer, Requester(config_, psns),
                         Responder(config_.mtu_bytes, psns, buffers_, peer.flow), Dcqcn(config_)})
      .first->second;
}

RoceNic::QueuePair* RoceNic::find(std::uint32_t number) {
  const auto entry = pairs_.find(number);
  return entry == pairs_.end() ? nullptr : &entry->second;
}

host::ConnectionId RoceNic::connect(const host::Peer& peer) {
  const PsnSpace psns{static_cast<std::uint32_t>(sim::hash_of(config_.seed, peer.flow))};
  QueuePair& near = create(peer, psns);
  QueuePair& far = directory_(peer.address).create({address_, mac_, true, peer.flow}, psns);
  near.peer_number = far.number;
  far.peer_number = near.number;
  return near.number;
}

void RoceNic::post(host::ConnectionId id, const host::WorkRequest& work) {
  QueuePair& pair = pairs_.at(id);
  pair.requester.post(work);
  settle(pair);
  line_alarm_.set(next_chance());
}

void RoceNic::disconnect(host::ConnectionId id) {
  QueuePair& pair = pairs_.at(id);
  pair.is_closing = true;
  settle(pair);
}

void RoceNic::settle(QueuePair& pair) {
  const sim::Picos now = calendar_.now();
  while (const std::optional<host::Completion> completion = pair.requester.take_completion(now)) {
    completions_.push_back(*completion);
  }
  if (!completions_.empty()) interrupt_alarm_.set(now);
  if (pair.is_closing && pair.requester.is_idle()) {
    const std::uint32_t number = pair.number;
    directory_(pair.peer.address).pairs_.erase(pair.peer_number);
    pairs_.erase(number);
    return;
  }
  if (pair.requester.deadline() < pair.timer_ps) {
    pair.timer_ps = pair.requester.deadline();
    timers_.push({pair.timer_ps, entered_++, pair.number});
    timer_alarm_.set(pair.timer_ps);
  }
  if (pair.can_send() && !std::exchange(pair.has_turn, true)) {
    turns_.push({std::max(now, pair.paced_until_ps), entered_++, pair.number});
  }
}

// From the calendar, so that what the application does then finds no call half done.
void RoceNic::raise_interrupt() {
  if (interrupt_) interrupt_();
}

std::optional<host::Completion> RoceNic::poll() {
  if (completions_.empty()) return std::nullopt;
  const host::Completion completion = completions_.front();
  completions_.pop_front();
  return completion;
}

// Progress moves a deadline without a new entry, so most entries come due early.
void RoceNic::on_timers() {
  const sim::Picos now = calendar_.now();
  while (!timers_.empty() && timers_.top().time <= now) {
    const Due due = timers_.top();
    timers_.pop();
    QueuePair* const pair = find(due.number);
    if (pair == nullptr || pair->timer_ps != due.time) continue;
    pair->timer_ps = sim::kNever;
    if (pair->requester.deadline() <= now) {
      pair->requester.awaits_reset() ? reset(*pair) : pair->requester.on_timeout(now);
    }
    settle(*pair);
  }
  if (!timers_.empty()) timer_alarm_.set(timers_.top().time);
  line_alarm_.set(next_chance());
}

void RoceNic::reset(QueuePair& pair) {
  QueuePair& far = directory_(pair.peer.address).pairs_.at(pair.peer_number);
  const Requester::Restart restart = pair.requester.reset(far.responder.taken_pkts());
  far.responder.reset(restart.psns, restart.packet);
  pair.dcqcn = far.dcqcn = Dcqcn(config_);
  observer_.on_reset(pair.peer.flow, restart.packet, restart.placed_again * config_.mtu_bytes);
}

void RoceNic::show_rate(QueuePair& pair, bool is_cut) {
  const std::uint32_t rate_mbps = pair.dcqcn.rate_mbps();
  if (std::exchange(pair.shown_rate_mbps, rate_mbps) == rate_mbps) return;
  observer_.on_rate(pair.peer.flow, rate_mbps, is_cut, calendar_.now());
}

}  // namespace uenic::roce
