#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>

#include "tlm/blocks/lazy_table.hpp"
#include "uenic/model/records.hpp"

namespace uenic::testbench {

/// The RTL chooses which connection in line sends next. This holds it to one that the model put in
/// line, to the model's offer, to the pause that the model set, to first come, first served, and to
/// not leaving the port idle. Those that wait for a page have a line of their own. Throws Mismatch
/// otherwise.
class TurnChecker {
 public:
  /// The event that the model takes where the RTL gave `slot` its turn.
  [[nodiscard]] model::Event admit(std::uint16_t slot, bool paged, std::uint64_t issue_cycle,
                                   std::uint64_t issue_ns);
  /// The model's result of every event.
  void observe(const model::Txn& txn, std::uint64_t issue_ns, std::uint64_t commit_cycle);
  /// `held_up`: by back-pressure, or by a packet that has not left yet.
  void on_cycle(std::uint64_t now_ns, bool held_up);
  void on_idle(std::uint64_t wake_ns) const;

 private:
  struct Place {
    std::uint64_t joined_ns;
    std::uint64_t due_ns;

    [[nodiscard]] std::uint64_t ready_ns() const { return std::max(joined_ns, due_ns); }
  };
  struct Replaced {
    std::uint64_t commit_cycle;
    std::uint16_t slot;
    model::ScheduleResult offer;
  };

  void leave_line(std::uint16_t slot, std::uint64_t issue_ns);
  void leave_page_line(std::uint16_t slot);
  [[nodiscard]] bool owes_page_turn() const { return !parked_.empty() && !pool_is_empty_; }

  std::map<std::uint16_t, Place> line_;
  std::set<std::pair<std::uint64_t, std::uint16_t>> by_ready_ns_;
  std::optional<std::pair<std::uint16_t, std::uint64_t>> joining_;  // in this cycle, and when due
  model::LazyTable<model::ScheduleResult> offers_;
  std::deque<Replaced> replaced_;  // by the events that a turn can have been issued behind
  std::size_t cycles_without_turn_ = 0;
  std::deque<std::uint16_t> parked_;
  bool pool_is_empty_ = false;
  bool page_was_free_ = false;  // since the last turn from that line
  std::size_t cycles_without_page_turn_ = 0;
};

}  // namespace uenic::testbench
