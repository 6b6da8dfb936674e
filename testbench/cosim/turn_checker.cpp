#include "testbench/cosim/turn_checker.hpp"

#include <fmt/format.h>

#include <utility>

#include "testbench/rtl/mismatch.hpp"
#include "tlm/nic/inputs.hpp"
#include "tlm/nic/tx_scheduler.hpp"
#include "tlm/nic/wrapping_time.hpp"

namespace uenic::bench {
namespace {

constexpr std::size_t kMostEventsInFlight = 32;
constexpr std::size_t kTurnAllowanceCycles = 96;
constexpr std::size_t kCyclesPerPlace = 3;

[[noreturn]] void reject_turn(std::uint16_t slot, std::string rtl, std::string model) {
  throw Mismatch("tx_scheduler", fmt::format("turn of slot {}", slot), std::move(rtl),
                 std::move(model));
}

}  // namespace

nic::Event TurnChecker::admit(std::uint16_t slot, std::uint64_t issue_cycle,
                              std::uint64_t issue_ns) {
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
  cycles_without_turn_ = 0;

  // Events that were still in the pipeline at the time had not changed the offer yet.
  for (const Replaced& replaced : replaced_) {
    if (replaced.slot == slot && replaced.commit_cycle >= issue_cycle) {
      return nic::turn_event_of(slot, replaced.offer);
    }
  }
  return nic::turn_event_of(slot, offers_[slot]);
}

void TurnChecker::observe(const nic::Txn& txn, std::uint64_t issue_ns, std::uint64_t commit_cycle) {
  if (nic::is_write(txn.ev)) cycles_without_turn_ = 0;  // it may have emptied the pipeline
  if (!txn.sack.scheduled) return;
  const std::uint16_t slot = txn.lookup.slot;
  replaced_.push_back({commit_cycle, slot, std::exchange(offers_[slot], txn.schedule)});
  if (replaced_.size() > kMostEventsInFlight) replaced_.pop_front();
  if (txn.schedule.queues) joining_ = {slot, nic::unwrap_ns(txn.schedule.due_ns, issue_ns)};
}

void TurnChecker::on_cycle(std::uint64_t now_ns, bool held_up) {
  if (const auto joining = std::exchange(joining_, {})) {
    const Place& place = line_[joining->first] = {now_ns, joining->second};
    by_ready_ns_.emplace(place.ready_ns(), joining->first);
  }
  if (line_.empty() || by_ready_ns_.begin()->first > now_ns) cycles_without_turn_ = 0;
  if (!held_up && ++cycles_without_turn_ > kTurnAllowanceCycles + kCyclesPerPlace * line_.size()) {
    reject_turn(by_ready_ns_.begin()->second, fmt::format("none by {} ns", now_ns),
                fmt::format("at {} ns", by_ready_ns_.begin()->first));
  }
}

void TurnChecker::on_idle(std::uint64_t wake_ns) const {
  if (line_.empty() || by_ready_ns_.begin()->first >= wake_ns) return;
  reject_turn(by_ready_ns_.begin()->second, fmt::format("asleep until {} ns", wake_ns),
              fmt::format("at {} ns", by_ready_ns_.begin()->first));
}

}  // namespace uenic::bench
