#include "testbench/cosim/lockstep/deadline_checker.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "testbench/rtl/mismatch.hpp"
#include "tlm/blocks/wrapping_time.hpp"
#include "uenic/model/inputs.hpp"

namespace uenic::testbench {
namespace {

// The most that one of each can cost, against inputs that want every cycle.
constexpr std::int64_t kWalkEventCycles = 14;
constexpr std::int64_t kWriteCycles = 20;
/// While the tick clock catches up after a sleep.
constexpr unsigned kMostStaleWalks = 8;

}  // namespace

void DeadlineChecker::observe(const model::Txn& txn, std::uint64_t time_ns, std::uint32_t tick_ns) {
  const model::Event& event = txn.ev;
  const std::uint16_t slot = txn.lookup.slot;
  committed_ = true;
  worked_ = !model::is_frame(event.kind) && event.kind != model::EventKind::kSend &&
            event.kind != model::EventKind::kNpm;
  if (worked_) excused_cycles_ += model::is_write(event) ? kWriteCycles : kWalkEventCycles;

  if (event.first && event.timed) {
    by_tick_.erase({tick_of_slot_[slot], slot});
    forgive(slot, model::unwrap_ns(event.stamp_ns, time_ns));
    // A walk for an older tick is no excuse, though it would earn one without end.
    const auto overdue = std::ranges::find(overdue_, slot, &Overdue::slot);
    if (overdue != overdue_.end() && ++overdue->stale_walks > kMostStaleWalks) {
      reject_late(slot, overdue->tick_ns, time_ns);
    }
  }
  const std::uint64_t due_ns =
      model::first_tick_from(model::unwrap_ns(txn.timer.wake_ns, time_ns), tick_ns);
  if (event.kind == model::EventKind::kWalkEnd && event.timed) {
    forgive(slot, txn.timer.arm ? due_ns - 1 : ~std::uint64_t{0});
  }
  if (txn.timer.arm) by_tick_.emplace(tick_of_slot_[slot] = due_ns, slot);
}

void DeadlineChecker::forgive(std::uint16_t slot, std::uint64_t up_to_tick_ns) {
  overdue_.remove_if([&](const Overdue& overdue) {
    return overdue.slot == slot && overdue.tick_ns <= up_to_tick_ns;
  });
}

void DeadlineChecker::on_cycle(std::uint64_t cycle, std::uint64_t now_ns, bool stalled,
                               bool owes_work, bool urgent) {
  if (stalled) ++excused_cycles_;
  const std::int64_t clock = static_cast<std::int64_t>(cycle) - excused_cycles_;
  for (; !by_tick_.empty() && by_tick_.begin()->first <= now_ns; by_tick_.erase(by_tick_.begin())) {
    const auto [tick_ns, slot] = *by_tick_.begin();
    // The RTL may have slept through the tick.
    const std::uint64_t slept_ns = now_ns - std::max(tick_ns, last_now_ns_);
    overdue_.push_back(
        {slot, tick_ns, clock - static_cast<std::int64_t>(slept_ns * 1000 / period_ps_)});
  }
  last_now_ns_ = now_ns;
  if (!overdue_.empty() && clock - overdue_.front().since > kAllowanceCycles) {
    reject_late(overdue_.front().slot, overdue_.front().tick_ns, now_ns);
  }

  // A walk over holes gives way to any input; one for a timer does not.
  const bool waits = owes_work && !(urgent ? worked_ : committed_);
  cycles_without_work_ = waits ? cycles_without_work_ + (stalled ? 0 : 1) : 0;
  worked_ = committed_ = false;
  if (cycles_without_work_ > kAllowanceCycles) {
    throw Mismatch("retransmit_timers", "next step or resend",
                   fmt::format("none for {} cycles", kAllowanceCycles), "one");
  }
}

void DeadlineChecker::on_idle(std::uint64_t now_ns, bool owes_work) const {
  if (!overdue_.empty()) reject_late(overdue_.front().slot, overdue_.front().tick_ns, now_ns);
  if (owes_work) throw Mismatch("retransmit_timers", "walk or resend", "dropped", "still to come");
}

void DeadlineChecker::reject_late(std::uint16_t slot, std::uint64_t tick_ns, std::uint64_t now_ns) {
  throw Mismatch("retransmit_timers", fmt::format("timers of slot {}", slot),
                 fmt::format("not checked by {} ns", now_ns), fmt::format("due at {} ns", tick_ns));
}

}  // namespace uenic::testbench
