#include "tlm/nic/model_nic.hpp"

#include <algorithm>

#include "tlm/nic/wrapping_time.hpp"

namespace uenic::nic {
namespace {

using sc_core::sc_time;
using sc_core::sc_time_stamp;

// As the RTL has them, unloaded.
constexpr unsigned kRegisterCycles = 2;
constexpr unsigned kTickToResendCycles = 19;

}  // namespace

ModelNic::ModelNic(const sc_core::sc_module_name& name, const Hardware& hardware,
                   const sc_time& cycle)
    : Nic(name), hardware_(hardware), cycle_(cycle), pipeline_("pipeline", hardware, cycle) {
  SC_METHOD(on_tick);
  sensitive << tick_;
  dont_initialize();
}

void ModelNic::finish() {
  stop_clock(std::max(sc_time_stamp(), arbiter_free_at_));
  on_tick();  // a tick that has passed may still be on its way
  tick_.cancel();
}

void ModelNic::receive(Frame& frame, sc_time& delay) {
  const auto beats = static_cast<double>(hardware_.beats(frame.bytes.size()));
  sc_time parsed = delay + cycle_ * (beats - 1);
  const Event event = event_of(pipeline_.parse(frame, parsed));
  delay = issue(event, parsed, frame.tag) - cycle_ * kBlocks[kAckParser].latency_cycles;
}

void ModelNic::note_send(Send& send, sc_time& delay) {
  delay = issue(event_of(send), delay, send.tag);
}

bool ModelNic::write(const Write& write, sc_time& delay) {
  delay += cycle_ * (kRegisterCycles - 1);
  if (!Csr::writable(write.address)) return false;
  delay = issue(event_of(write, pipeline_.csr().config.conn_start_psn), delay, 0) + cycle_;
  return true;
}

std::optional<std::uint32_t> ModelNic::read(std::uint32_t address, sc_time& delay) {
  delay += cycle_ * kRegisterCycles;
  return pipeline_.csr().read(address);
}

sc_time ModelNic::issue(const Event& event, const sc_time& delay, std::uint64_t tag) {
  const sc_time at = std::max(sc_time_stamp() + delay, arbiter_free_at_);
  arbiter_free_at_ = at + cycle_;
  now_ns_ = std::max(now_ns_, clock_ns(at));
  const Txn txn = run(event, tag);
  if (txn.timer.queue_walk) walk(txn.lookup.slot, std::nullopt);
  if (txn.timer.arm) schedule_tick();
  return arbiter_free_at_ - sc_time_stamp();
}

Txn ModelNic::run(Event event, std::uint64_t tag) {
  event.now_ns = static_cast<std::uint32_t>(now_ns_);
  sc_time latency;
  const Commit commit{pipeline_.run(event, latency), now_ns_, tag};
  const Txn& txn = commit.txn;
  if (txn.timer.arm) {
    const std::uint32_t tick_ns = std::max(pipeline_.csr().config.tick_ns, 1U);
    due_.emplace(first_tick_from(unwrap_ns(txn.timer.wake_ns, now_ns_), tick_ns), txn.lookup.slot);
  }
  if (txn.timer.propose != ResendCause::kNone) proposals_.push_back(resend_event_of(txn));
  commits.write(commit);
  return txn;
}

/// Over the whole window for a tick, else over its holes.
void ModelNic::walk(std::uint16_t slot, std::optional<std::uint64_t> tick_ns) {
  Event end{.kind = EventKind::kWalkEnd,
            .slot = slot,
            .stamp_ns = static_cast<std::uint32_t>(tick_ns.value_or(0)),
            .timed = tick_ns.has_value()};
  Event step = end;
  step.kind = EventKind::kStep;
  step.first = true;
  while (true) {
    const Txn txn = run(step);
    const SackResult& sack = txn.sack;
    if (!sack.has_next || (step.timed ? txn.timer.all_young : sack.next_ahead >= sack.acked_span))
      break;
    step.first = false;
    step.psn = sack.base_psn + sack.next_ahead;
  }
  run(end);
  for (const Event& resend : proposals_) run(resend);
  proposals_.clear();
}

void ModelNic::on_tick() {
  now_ns_ = std::max(now_ns_, clock_ns(sc_time_stamp()));
  const std::uint64_t tick_ns = now_ns_ - now_ns_ % std::max(pipeline_.csr().config.tick_ns, 1U);
  // Walks put connections back, so take the due ones out first.
  std::vector<std::uint16_t> slots;
  for (; !due_.empty() && due_.begin()->first <= tick_ns; due_.erase(due_.begin())) {
    slots.push_back(due_.begin()->second);
  }
  for (const std::uint16_t slot : slots) walk(slot, tick_ns);
  schedule_tick();
}

void ModelNic::schedule_tick() {
  if (due_.empty()) return;
  if (const std::optional<sc_time> at = time_of(due_.begin()->first)) {
    tick_.notify(std::max(*at, sc_time_stamp()) - sc_time_stamp() + cycle_ * kTickToResendCycles);
  }
}

}  // namespace uenic::nic
