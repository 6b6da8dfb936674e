#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <set>

#include "tlm/blocks/window/sack_bitmap_rules.hpp"
#include "uenic/model/records.hpp"

namespace uenic::testbench {

/// The RTL chooses when to issue steps and resends, but not which: each must be one that the model
/// asked for, and a walk may not pass over a packet that waits. Throws Mismatch otherwise.
class WalkChecker {
 public:
  explicit WalkChecker(const model::SackBitmapRules& windows) : windows_(windows) {}

  /// The event that the model takes where the RTL issued `rtl` at `now_ns`. Only a step's PSN, a
  /// timed walk's connection and its tick are the RTL's choice; they are checked here.
  [[nodiscard]] model::Event admit(const model::Event& rtl, std::uint64_t now_ns,
                                   std::uint32_t tick_ns) const;
  /// The model's result of every event.
  void observe(const model::Txn& txn);

  [[nodiscard]] bool owes_urgent_work() const {
    return !resends_.empty() || (walk_ && walk_->timed);
  }
  [[nodiscard]] bool owes_work() const {
    return !resends_.empty() || walk_ || !hole_walks_.empty();
  }

 private:
  struct Walk {
    std::uint16_t slot;
    bool timed;
    bool whole;
    std::uint32_t tick_ns;
    wire::Psn next;         // everything before it has been looked at
    wire::Psn limit;        // where the walk may end
    bool may_skip = false;  // nothing can be due, or the connection is another by now
  };

  [[nodiscard]] model::Event admit_first_step(const model::Event& rtl, std::uint64_t now_ns,
                                              std::uint32_t tick_ns) const;
  void require_none_skipped(const Walk& walk, wire::Psn until) const;

  const model::SackBitmapRules& windows_;
  std::optional<Walk> walk_;
  std::set<std::uint16_t> armed_;
  std::deque<model::Event> hole_walks_;  // the first step of each
  std::deque<model::Event> resends_;
};

}  // namespace uenic::testbench
