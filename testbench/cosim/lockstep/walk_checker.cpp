#include "testbench/cosim/lockstep/walk_checker.hpp"

#include <fmt/format.h>

#include "testbench/rtl/mismatch.hpp"
#include "tlm/blocks/wrapping_time.hpp"
#include "uenic/model/inputs.hpp"

namespace uenic::testbench {
namespace {

using model::Event;
using model::EventKind;

[[noreturn]] void reject(const char* field, std::string rtl, std::string model) {
  throw Mismatch("retransmit_timers", field, std::move(rtl), std::move(model));
}

}  // namespace

Event WalkChecker::admit(const Event& rtl, std::uint64_t now_ns, std::uint32_t tick_ns) const {
  if (rtl.kind == EventKind::kResend) {
    if (resends_.empty()) reject("kind", "resend", "none was proposed");
    return resends_.front();
  }
  if (rtl.kind != EventKind::kStep && rtl.kind != EventKind::kWalkEnd) {
    throw Mismatch("event_arbiter", "kind", std::string(name_of(rtl.kind)), "no such input");
  }
  if (!walk_) return admit_first_step(rtl, now_ns, tick_ns);

  Event event{.kind = rtl.kind,
              .slot = walk_->slot,
              .stamp_ns = walk_->tick_ns,
              .timed = walk_->timed,
              .whole = walk_->whole};
  if (rtl.kind == EventKind::kStep) {
    event.psn = rtl.psn;
    if (wire::psn_later(walk_->next, rtl.psn) || !wire::psn_later(walk_->limit, rtl.psn)) {
      reject("psn", fmt::to_string(rtl.psn),
             fmt::format("{} to {}", walk_->next, walk_->limit - 1));
    }
  }
  require_none_skipped(*walk_, rtl.kind == EventKind::kStep ? rtl.psn : walk_->limit);
  return event;
}

Event WalkChecker::admit_first_step(const Event& rtl, std::uint64_t now_ns,
                                    std::uint32_t tick_ns) const {
  if (!rtl.timed) {
    if (hole_walks_.empty()) reject("walk", "over holes", "none was queued");
    return hole_walks_.front();
  }
  if (!armed_.contains(rtl.slot)) reject("slot", fmt::to_string(rtl.slot), "one that is armed");
  const std::uint64_t tick = model::unwrap_ns(rtl.stamp_ns, now_ns);
  if (tick > now_ns || tick % tick_ns != 0) {
    reject("tick", fmt::format("{} ns", tick),
           fmt::format("a multiple of {} ns up to {} ns", tick_ns, now_ns));
  }
  return {.kind = EventKind::kStep,
          .slot = rtl.slot,
          .stamp_ns = rtl.stamp_ns,
          .first = true,
          .timed = true};
}

void WalkChecker::require_none_skipped(const Walk& walk, wire::Psn until) const {
  const model::SendWindow* window = windows_.window(walk.slot);
  if (walk.may_skip || window == nullptr) return;
  const auto waiting = window->first_waiting(
      wire::psn_later(window->base(), walk.next) ? window->base() : walk.next);
  if (waiting && wire::psn_later(until, *waiting)) {
    reject("psn", fmt::format("skips {}", *waiting), "looks at it");
  }
}

void WalkChecker::observe(const model::Txn& txn) {
  const Event& event = txn.ev;
  const model::SackResult& sack = txn.sack;
  const std::uint16_t slot = txn.lookup.slot;
  if (event.first) {
    if (event.timed) {
      armed_.erase(slot);
    } else {
      hole_walks_.pop_front();
    }
    walk_ = Walk{slot,
                 event.timed,
                 event.whole,
                 event.stamp_ns,
                 sack.psn,
                 sack.base_psn + model::walk_length(txn),
                 txn.timer.all_young};
  }
  if (walk_ && event.kind == EventKind::kStep) walk_->next = sack.psn + 1;
  if (walk_ && walk_->slot == slot && event.kind == EventKind::kOpen) walk_->may_skip = true;
  if (event.kind == EventKind::kWalkEnd) walk_.reset();
  if (event.kind == EventKind::kResend && !model::is_write(event)) resends_.pop_front();

  if (txn.timer.arm) armed_.insert(slot);
  if (txn.timer.queue_walk) {
    hole_walks_.push_back(
        {.kind = EventKind::kStep, .slot = slot, .first = true, .whole = txn.timer.walk_whole});
  }
  if (model::proposes(txn)) resends_.push_back(model::resend_event_of(txn));
}

}  // namespace uenic::testbench
