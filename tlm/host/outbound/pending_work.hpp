#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "tlm/host/ses_rules.hpp"
#include "tlm/sim/fifo.hpp"

namespace uenic::host {

/// One connection's WRITEs, SENDs and no-ops from their first try to their completion, which comes
/// in order. Each has a number.
class PendingWork {
 public:
  [[nodiscard]] bool empty() const { return entries_.empty(); }
  std::uint64_t add(const WorkRequest& work);
  [[nodiscard]] const WorkRequest& work(std::uint64_t number) const {
    return entries_[number - first_].work;
  }

  /// The first error of a try is its result.
  void note_error(std::uint64_t number, Status status, std::uint8_t code);
  /// All packets of a try have been answered. If the peer has asked for another, that is due after
  /// a pause that doubles, until `patience` has passed.
  void end_try(std::uint64_t number, sim::Picos now, sim::Picos patience);
  /// Of the oldest that waits for another try.
  [[nodiscard]] std::optional<sim::Picos> retry_due() const;
  std::uint64_t take_retry();
  /// Those with this id get no further try.
  void cancel(std::uint64_t work_id);
  /// The connection has failed, which ends all that have no result yet.
  void fail(Status status);

  std::optional<Completion> take_completion(sim::Picos now);

 private:
  struct Entry {
    WorkRequest work;
    Status status = Status::kOk;
    std::uint8_t code = wire::kSesReturnOk;
    bool is_done = false;
    bool is_cancelled = false;
    bool was_stale = false;  // its last try had an old generation
    std::uint8_t doublings = 0;
    std::optional<sim::Picos> refused_since;
  };

  Entry& at(std::uint64_t number) { return entries_[number - first_]; }

  sim::Fifo<Entry> entries_;
  std::uint64_t first_ = 0;
  std::map<std::uint64_t, sim::Picos> retries_;  // when each is due
};

}  // namespace uenic::host
