#pragma once

#include <unordered_map>
#include <vector>

#include "tlm/fabric/context.hpp"
#include "tlm/fabric/topology.hpp"

namespace uenic::fabric {

class PfcPort;

/// Finds ports whose pauses can never end, as each waits for queues that wait for the others. It
/// sees the whole fabric, as no real switch does, so it never takes a long pause for a deadlock.
class DeadlockWatch {
 public:
  explicit DeadlockWatch(Context& context) : context_(context) {}

  /// One end of a cable.
  void add(const Cable& cable, const PfcPort& port);
  /// Call it when a pause begins. The observer hears of the first deadlock.
  void arm() { alarm_.set(has_found_ ? sim::kNever : context_.calendar.now() + kPeriodPs); }

 private:
  static constexpr sim::Picos kPeriodPs = 10 * sim::kMicrosecond;

  /// One direction of a cable between two switches.
  struct Hop {
    const PfcPort* from;
    const PfcPort* to;
  };

  void look();
  [[nodiscard]] std::vector<Hop> stuck_hops(unsigned priority) const;

  Context& context_;
  std::unordered_map<const Cable*, const PfcPort*> first_ends_;
  std::vector<Hop> hops_;
  bool has_found_ = false;
  sim::Alarm<DeadlockWatch, &DeadlockWatch::look> alarm_{context_.calendar, *this};
};

}  // namespace uenic::fabric
