#include "testbench/cosim/lockstep/turn_checker.hpp"

#include <fmt/format.h>

#include <utility>

#include "testbench/rtl/mismatch.hpp"
#include "tlm/blocks/transmit/tx_scheduler.hpp"
#include "tlm/blocks/wrapping_time.hpp"
#include "uenic/model/inputs.hpp"

namespace uenic::testbench {
namespace {

constexpr std::size_t kMostEventsInFlight = 32;
constexpr std::size_t kTurnAllowanceCycles = 96;
constexpr std::size_t kCyclesPerPlace = 3;

[[noreturn]] void reject_turn(std::uint16_t slot, std::string rtl, std::string model) {
  throw Mismatch("tx_scheduler", fmt::format("turn of slot {}", slot), std::move(rtl),
                 std::move(model));
}

}  // namespace

void TurnChecker::leave_line(std::uint16_t slot, std::uint64_t issue_ns) {
  const auto entry = line_.find(slot);
  if (entry == line_.end()) reject_turn(slot, "given", "it is not in line");
  const Place place = entry->second;
  if (issue_ns < place.due_ns) {
    reject_turn(slot, fmt::format("at {} ns", issue_ns), fmt::format("from {} ns", place.due_ns));
  }
  if (const auto [ready_ns, other] = *by_ready_ns_.begin(); ready_ns < place.joined_ns) {
    reject_turn(slot, "now", fmt::format("after slot {}, which was ready before it came", other));
  }
  by_ready_ns_.erase({place.ready_ns(), slot});
  line_.erase(entry);
}

void TurnChecker::leave_page_line(std::uint16_t slot) {
  if (parked_.empty() || parked_.front() != slot) {
    reject_turn(slot, "given", "it is not the first that waits for a page");
  }
  if (!std::exchange(page_was_free_, false)) reject_turn(slot, "given", "no page is free");
  parked_.pop_front();
  cycles_without_page_turn_ = 0;
}

model::Event TurnChecker::admit(std::uint16_t slot, bool paged, std::uint64_t issue_cycle,
                                std::uint64_t issue_ns) {
  if (paged) {
    leave_page_line(slot);
  } else {
    leave_line(slot, issue_ns);
  }
  cycles_without_turn_ = 0;

  // Events that were still in the pipeline at the time had not changed the offer yet.
  for (const Replaced& replaced : replaced_) {
    if (replaced.slot == slot && replaced.commit_cycle >= issue_cycle) {
      return model::turn_event_of(slot, replaced.offer, paged);
    }
  }
  return model::turn_event_of(slot, offers_[slot], paged);
}

void TurnChecker::observe(const model::Txn& txn, std::uint64_t issue_ns,
                          std::uint64_t commit_cycle) {
  // A write may have emptied the pipeline.
  if (model::is_write(txn.ev)) cycles_without_turn_ = cycles_without_page_turn_ = 0;
  if (txn.sack.verdict == model::Verdict::kAccepted) pool_is_empty_ = txn.sack.pool_is_empty;
  page_was_free_ |= !pool_is_empty_;
  if (!txn.sack.scheduled) return;
  const std::uint16_t slot = txn.lookup.slot;
  replaced_.push_back({commit_cycle, slot, std::exchange(offers_[slot], txn.schedule)});
  if (replaced_.size() > kMostEventsInFlight) replaced_.pop_front();
  if (txn.schedule.parks) parked_.push_back(slot);
  if (txn.schedule.queues) joining_ = {slot, model::unwrap_ns(txn.schedule.due_ns, issue_ns)};
}

void TurnChecker::on_cycle(std::uint64_t now_ns, bool held_up) {
  if (const auto joining = std::exchange(joining_, {})) {
    const Place& place = line_[joining->first] = {now_ns, joining->second};
    by_ready_ns_.emplace(place.ready_ns(), joining->first);
  }
  if (!owes_page_turn()) cycles_without_page_turn_ = 0;
  if (!held_up && ++cycles_without_page_turn_ > kTurnAllowanceCycles) {
    reject_turn(parked_.front(), fmt::format("none by {} ns", now_ns), "a page is free");
  }
  if (line_.empty() || by_ready_ns_.begin()->first > now_ns) cycles_without_turn_ = 0;
  if (!held_up && ++cycles_without_turn_ > kTurnAllowanceCycles + kCyclesPerPlace * line_.size()) {
    reject_turn(by_ready_ns_.begin()->second, fmt::format("none by {} ns", now_ns),
                fmt::format("at {} ns", by_ready_ns_.begin()->first));
  }
}

void TurnChecker::on_idle(std::uint64_t wake_ns) const {
  if (owes_page_turn()) reject_turn(parked_.front(), "asleep", "a page is free");
  if (line_.empty() || by_ready_ns_.begin()->first >= wake_ns) return;
  reject_turn(by_ready_ns_.begin()->second, fmt::format("asleep until {} ns", wake_ns),
              fmt::format("at {} ns", by_ready_ns_.begin()->first));
}

}  // namespace uenic::testbench
