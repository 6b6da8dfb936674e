#pragma once

#include "tlm/nic/model/core.hpp"

namespace uenic::nic {

/// Gives each input a cycle of its own, and runs it through the blocks at once.
class EventArbiter : public model::EventInterface {
 public:
  /// What came of an input.
  struct Issued {
    sim::Picos next_cycle;  ///< when the arbiter is free again
    sim::Picos done;        ///< when it commits
    model::Verdict verdict;
  };

  explicit EventArbiter(ModelCore& core) : core_(core) {}

  /// In the first free cycle from `time` on.
  Issued issue(const model::Event& event, sim::Picos time, std::uint64_t tag = 0,
               const wire::Descriptor* response = nullptr);
  /// For the timers' own events, which take no cycle from the inputs.
  void b_transport(model::Txn& txn, sc_core::sc_time& delay) override;

  /// Of the event that has just left the last block, with this delay.
  const Commit& commit(const sc_core::sc_time& delay) {
    running_->done = sim::time_after(delay);
    return *running_;
  }
  [[nodiscard]] sim::Picos free_at() const { return free_at_; }

 private:
  void run(Commit& commit, sc_core::sc_time& delay);

  ModelCore& core_;
  sim::Picos free_at_ = 0;
  Commit* running_ = nullptr;
};

}  // namespace uenic::nic
