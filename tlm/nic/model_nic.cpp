// ModelNic's registers, arbiter, timers and turns. Its two ports are in model_nic_ports.cpp.
#include "tlm/nic/model_nic.hpp"

#include <algorithm>

#include "tlm/blocks/wrapping_time.hpp"

namespace uenic::nic {
namespace {

using sc_core::sc_time;
using sim::Picos;

// As the RTL has them, unloaded.
constexpr unsigned kReadCycles = 2;
constexpr unsigned kWriteCycles = 3;
constexpr unsigned kPostedWriteCycles = 2;
constexpr unsigned kTickToResendCycles = 19;
constexpr unsigned kCommitToTurnCycles = 2;

constexpr unsigned kWriteAheadCycles = 8;

}  // namespace

ModelNic::ModelNic(const sc_core::sc_module_name& name, const model::Hardware& hardware,
                   const sc_time& cycle, sim::Calendar* calendar, const ModelOptions& options)
    : Nic(name),
      hardware_(hardware),
      fixed_latency_(options.latency_ps),
      cycle_(fixed_latency_ ? 1 : cycle.value()),
      own_calendar_(calendar != nullptr ? nullptr : std::make_unique<sim::Calendar>("calendar")),
      calendar_(calendar != nullptr ? *calendar : *own_calendar_),
      pipeline_("pipeline", hardware, sc_time::from_value(cycle_), options.has_wide_rates),
      credit_(options.uses_credit ? std::make_unique<Credit>(*this) : nullptr),
      mac_(options.framing) {}

void ModelNic::finish() {
  issue_writes_until(sim::kNever);
  stop_clock(next_edge(std::max(calendar_.now(), arbiter_free_at_)));
  on_tick();  // a tick that has passed may still be on its way
}

void ModelNic::resume() {
  Nic::resume();
  schedule_tick();
  on_flush();
}

void ModelNic::note_send(model::Send& send, sc_time& delay) {
  issue_writes_until(sim::kNever);
  delay =
      sim::delay_until(issue(model::event_of(send), sim::time_after(delay), send.tag).next_cycle);
}

// A caller that loads a whole table gets far ahead of time, and must not hold up the events
// between.
bool ModelNic::write(const model::Write& write, sc_time& delay) {
  Picos time = next_edge(sim::time_after(delay)) + cycle_;
  const bool allowed = model::Csr::writable(write.address);
  const bool is_early =
      !later_writes_.empty() ||
      (time > calendar_.now() + cycle_ * kWriteAheadCycles && time_of(0) != sim::kNever);
  if (allowed && is_early) {
    later_writes_.push_back({time, write});
    write_due_.set(later_writes_.front().first);
  } else if (allowed) {
    time = issue_write(write, time) - cycle_;
  }
  delay = sim::delay_until(time + cycle_ * (kWriteCycles - 1));
  return allowed;
}

std::optional<std::uint32_t> ModelNic::read(std::uint32_t address, sc_time& delay) {
  issue_writes_until(sim::kNever);
  delay = sim::delay_until(next_edge(sim::time_after(delay)) + cycle_ * kReadCycles);
  return pipeline_.csr().read(address);
}

void ModelNic::post_write(const model::Write& write, Picos time) {
  const Picos taken = std::max(doorbell_free_at_, next_edge(time + 1) + cycle_);
  doorbell_free_at_ = issue_write(write, taken) + cycle_ * (kPostedWriteCycles - 1);
}

Picos ModelNic::issue_write(const model::Write& write, Picos time) {
  pipeline_.accept(write);
  show_interrupt(pipeline_.interrupt(), time);
  return issue(model::event_of(write, pipeline_.csr().config), time).next_cycle;
}

void ModelNic::issue_writes_until(Picos time) {
  for (; !later_writes_.empty(); later_writes_.pop_front()) {
    const auto [due, write] = later_writes_.front();
    if (due > time) return write_due_.set(due);
    issue_write(write, due);
  }
}

ModelNic::Issued ModelNic::issue(const model::Event& event, Picos time, std::uint64_t tag,
                                 const wire::Descriptor* response) {
  const Picos at = std::max(time, arbiter_free_at_);
  arbiter_free_at_ = at + cycle_;
  now_ns_ = std::max(now_ns_, clock_ns(at));
  const Commit commit = run(event, at, tag, response);
  if (commit.txn.timer.queue_walk) {
    walk({.slot = commit.txn.lookup.slot, .whole = commit.txn.timer.walk_whole}, commit.done);
  }
  if (commit.txn.timer.arm) schedule_tick();
  return {arbiter_free_at_, commit.done, commit.txn.sack.verdict};
}

Commit ModelNic::run(const model::Event& event, Picos time, std::uint64_t tag,
                     const wire::Descriptor* response) {
  Commit commit{.txn = {.ev = event}, .time_ns = now_ns_, .tag = tag, .response = response};
  model::Txn& txn = commit.txn;
  txn.ev.now_ns = static_cast<std::uint32_t>(now_ns_);
  sc_time latency;
  pipeline_.run(txn, latency);
  commit.done = time + latency.value();

  const std::uint16_t slot = txn.lookup.slot;
  if (txn.timer.arm) {
    const std::uint32_t tick_ns = std::max(pipeline_.csr().config.tick_ns, 1U);
    due_.emplace(model::first_tick_from(model::unwrap_ns(txn.timer.wake_ns, now_ns_), tick_ns),
                 slot);
  }
  if (model::proposes(txn)) proposals_.push_back(model::resend_event_of(txn));
  if (txn.sack.scheduled) offers_[slot] = txn.schedule;
  if (txn.schedule.parks) parked_.push_back(slot);
  if (txn.schedule.queues) {
    const Picos due = time_of(model::unwrap_ns(txn.schedule.due_ns, now_ns_));
    line_.push({std::max(due == sim::kNever ? due : next_edge(due) + cycle_,
                         commit.done + cycle_ * kCommitToTurnCycles),
                turns_++, slot});
  }
  if (event.scheduled) {
    Picos done = commit.done + cycle_;
    if (txn.schedule.emits) {
      wire::DescriptorPtr frame = wire::new_descriptor();
      if (model::is_fetched(txn)) {
        host().fetch(slot, model::emitted_psn(txn), *frame);
      } else {
        frame->label = unique_label();
      }
      sc_time building = sim::duration(cycle_);  // for the host's answer
      pipeline_.build({.txn = &txn, .frame = *frame}, building);
      if (credit_ && frame->headers.pds.is_request()) credit_->accounts.spend(txn, *frame);
      done = transmit(std::move(frame), commit.done + building.value());
    }
    under_way_until_ = {std::min(under_way_until_[1], done), std::max(under_way_until_[1], done)};
  }
  if (fixed_latency_) under_way_until_[0] = under_way_until_[1];
  if (credit_) follow_credit(txn);
  if (txn.schedule.queues || event.scheduled || txn.sack.freed_pages != 0) schedule_turn();
  show_interrupt(pipeline_.interrupt(), commit.done + cycle_);
  publish(commit);
  return commit;
}

// The RTL steps on through the packets of that message, to no effect.
bool ModelNic::is_last_running_timer(const model::Txn& step) const {
  if (!step.ev.timed || !step.sack.oldest_is_target || step.timer.expiry) return false;
  const model::SendWindow& window = *pipeline_.sack_bitmap().window(step.lookup.slot);
  return !wire::psn_later(window.message_start(window.next() - 1), step.sack.psn);
}

/// `end` has what all the events of the walk share.
void ModelNic::walk(model::Event end, Picos time) {
  end.kind = model::EventKind::kWalkEnd;
  model::Event step = end;
  step.kind = model::EventKind::kStep;
  step.first = true;
  while (true) {
    const Commit commit = run(step, time);
    const model::SackResult& sack = commit.txn.sack;
    if (!sack.has_next || commit.txn.timer.all_young ||
        sack.next_ahead >= model::walk_length(commit.txn) || is_last_running_timer(commit.txn)) {
      break;
    }
    step.first = false;
    step.psn = sack.base_psn + sack.next_ahead;
  }
  run(end, time);
  for (const model::Event& resend : proposals_) run(resend, time);
  proposals_.clear();
}

void ModelNic::schedule_turn() {
  if (has_page_turn()) return turn_.set(under_way_until_[0]);
  if (!line_.empty()) turn_.set(std::max(line_.top().due, under_way_until_[0]));
}

// Those that have waited for a page go first, or the one that freed it would take it again.
void ModelNic::on_turn() {
  const bool paged = has_page_turn();
  const Picos due = paged ? 0 : line_.empty() ? sim::kNever : line_.top().due;
  if (std::max(due, under_way_until_[0]) > calendar_.now()) return schedule_turn();
  const std::uint16_t slot = paged ? parked_.front() : line_.top().slot;
  if (paged) {
    parked_.pop_front();
  } else {
    line_.pop();
    if (credit_ && waits_for_credit(slot)) return schedule_turn();
  }
  issue(model::turn_event_of(slot, offers_[slot], paged), calendar_.now());
}

void ModelNic::on_tick() {
  now_ns_ = std::max(now_ns_, clock_ns(calendar_.now()));
  const std::uint64_t tick_ns = now_ns_ - now_ns_ % std::max(pipeline_.csr().config.tick_ns, 1U);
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

void ModelNic::schedule_tick() {
  const Picos at = due_.empty() ? sim::kNever : time_of(due_.begin()->first);
  if (at != sim::kNever) tick_.set(std::max(at, calendar_.now()) + cycle_ * kTickToResendCycles);
}

}  // namespace uenic::nic
