#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <set>

#include "uenic/model/records.hpp"

namespace uenic::testbench {

/// Commit order alone would let a timer be late for ever. This holds the RTL to walking each armed
/// connection at the tick that the model names. It allows kAllowanceCycles from that tick on, not
/// counting back-pressure or the time that walks, resends and register writes ahead of it take.
class DeadlineChecker {
 public:
  static constexpr std::int64_t kAllowanceCycles = 96;

  explicit DeadlineChecker(std::uint32_t period_ps) : period_ps_(period_ps) {}

  /// The model's result of every event.
  void observe(const model::Txn& txn, std::uint64_t time_ns, std::uint32_t tick_ns);
  /// `owes_work`: a walk or resend is under way or queued; `urgent`: for a timer.
  void on_cycle(std::uint64_t cycle, std::uint64_t now_ns, bool stalled, bool owes_work,
                bool urgent);
  void on_idle(std::uint64_t now_ns, bool owes_work) const;

 private:
  struct Overdue {
    std::uint16_t slot;
    std::uint64_t tick_ns;
    std::int64_t since;  // on the clock that leaves the excused cycles out
    unsigned stale_walks = 0;
  };

  void forgive(std::uint16_t slot, std::uint64_t up_to_tick_ns);
  [[noreturn]] static void reject_late(std::uint16_t slot, std::uint64_t tick_ns,
                                       std::uint64_t now_ns);

  std::uint32_t period_ps_;
  std::int64_t excused_cycles_ = 0;
  std::uint64_t last_now_ns_ = 0;
  std::set<std::pair<std::uint64_t, std::uint16_t>> by_tick_;  // not yet due
  std::map<std::uint16_t, std::uint64_t> tick_of_slot_;
  std::list<Overdue> overdue_;  // oldest first
  std::int64_t cycles_without_work_ = 0;
  bool worked_ = false;     // in this cycle a step, resend or write committed,
  bool committed_ = false;  // or anything at all
};

}  // namespace uenic::testbench
