#include "tlm/blocks/window/timer_wheel.hpp"

#include <algorithm>

#include "tlm/blocks/wrapping_time.hpp"
#include "uenic/model/inputs.hpp"

namespace uenic::model {
namespace {

constexpr unsigned kTickToResendCycles = 19;  // as the RTL has them, unloaded

}  // namespace

void TimerWheel::follow(const Txn& txn, const sc_core::sc_time& delay) {
  const std::uint16_t slot = txn.lookup.slot;
  if (txn.ev.kind == EventKind::kOpen || (txn.sack.fresh && txn.ev.som)) {
    newest_starts_[slot] = txn.ev.psn;
  }
  const bool has_work = txn.timer.arm || txn.timer.queue_walk || proposes(txn);
  if (!has_work || events_.size() == 0) return;

  if (txn.timer.arm) {
    const std::uint64_t wake_ns = unwrap_ns(txn.timer.wake_ns, clock_.latest_ns());
    due_.emplace(first_tick_from(wake_ns, std::max(config_.tick_ns, 1U)), slot);
  }
  if (proposes(txn)) proposals_.push_back(resend_event_of(txn));
  if (is_walking_) return;
  if (txn.timer.queue_walk)
    walk({.slot = slot, .whole = txn.timer.walk_whole}, sim::time_after(delay));
  if (txn.timer.arm) schedule_tick();
}

void TimerWheel::on_tick() {
  const std::uint64_t now_ns = clock_.advance(calendar_.now());
  const std::uint64_t tick_ns = now_ns - now_ns % std::max(config_.tick_ns, 1U);
  // Walks put connections back, so take the due ones out first.
  std::vector<std::uint16_t> slots;
  for (; !due_.empty() && due_.begin()->first <= tick_ns; due_.erase(due_.begin())) {
    slots.push_back(due_.begin()->second);
  }
  for (const std::uint16_t slot : slots) {
    walk({.slot = slot, .stamp_ns = static_cast<std::uint32_t>(tick_ns), .timed = true},
         calendar_.now());
  }
  schedule_tick();
}

void TimerWheel::schedule_tick() {
  const sim::Picos at = due_.empty() ? sim::kNever : clock_.time_of(due_.begin()->first);
  if (at != sim::kNever) tick_.set(std::max(at, calendar_.now()) + cycle_ * kTickToResendCycles);
}

void TimerWheel::walk(Event end, sim::Picos time) {
  is_walking_ = true;
  end.kind = EventKind::kWalkEnd;
  Event step = end;
  step.kind = EventKind::kStep;
  step.first = true;
  while (true) {
    const Txn txn = issue(step, time);
    if (!txn.sack.has_next || txn.timer.all_young || txn.sack.next_ahead >= walk_length(txn) ||
        is_last_running_timer(txn)) {
      break;
    }
    step.first = false;
    step.psn = txn.sack.base_psn + txn.sack.next_ahead;
  }
  issue(end, time);
  for (const Event& resend : proposals_) issue(resend, time);
  proposals_.clear();
  is_walking_ = false;
}

Txn TimerWheel::issue(const Event& event, sim::Picos time) {
  Txn txn{.ev = event};
  sc_core::sc_time delay = sim::delay_until(time);
  events_->b_transport(txn, delay);
  return txn;
}

// The RTL steps on through the packets of the latest message, to no effect.
bool TimerWheel::is_last_running_timer(const Txn& step) {
  return step.ev.timed && step.sack.oldest_is_target && !step.timer.expiry &&
         !wire::psn_later(newest_starts_[step.lookup.slot], step.sack.psn);
}

}  // namespace uenic::model
