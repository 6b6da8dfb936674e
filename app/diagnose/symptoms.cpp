#include "app/diagnose/symptoms.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace uenic::app {
namespace {

// Shares of a port's packets.
constexpr double kSparseMarks = 0.0002;
constexpr double kActiveMarks = 0.001;
constexpr double kHeavyMarks = 0.05;
constexpr double kMostMarked = 0.5;
constexpr double kHeavyTrims = 0.05;
constexpr double kSteadyDrops = 0.0001;
constexpr double kStrayDrops = 0.000'001;
constexpr double kFloodOfPauses = 0.01;

// Shares of the time.
constexpr double kOftenPaused = 0.05;
constexpr double kStormPaused = 0.1;
constexpr double kMostlyPaused = 0.5;
constexpr double kHalfBusy = 0.5;
constexpr double kMostlyBusy = 0.6;
constexpr double kHot = 0.7;
constexpr double kFull = 0.85;

constexpr double kFewDrops = 10;
constexpr double kManyDrops = 1000;
constexpr double kRepeatedPauseFrames = 10;
/// One pause of 800 us at 400 Gb/s takes 20 frames if each is renewed at half its time.
constexpr double kFewPauseFrames = 50;

double share(double count, const PortSample& port) {
  return count / std::max(port.tx_packets, 1.0);
}

bool drops_steadily(const PortSample& port) {
  return (port.drops >= kManyDrops && share(port.drops, port) >= kStrayDrops) ||
         (port.drops >= kFewDrops && share(port.drops, port) >= kSteadyDrops);
}

bool is_paused(const PortSample& port, double fraction) {
  return port.paused_fraction >= kMostlyPaused ||
         (port.paused_fraction >= fraction &&
          port.pause_sent + port.pause_received >= kFewPauseFrames);
}

}  // namespace

Symptoms::Symptoms(std::span<const PortSample> ports) {
  for (const PortSample& port : ports) {
    Switch& owner = switches_[lower_case(port.switch_name)];
    if (owner.deepest == nullptr || port.max_queue_bytes > owner.deepest->max_queue_bytes) {
      owner.deepest = &port;
    }
    owner.most_packets = std::max(owner.most_packets, port.tx_packets);
    packets_ += port.tx_packets;
    owner.pauses_sent += port.pause_sent;
    if (port.ecn_marks == 0) continue;
    owner.has_marks = true;
    has_marks_ = true;
    deepest_marked_bytes_ = std::max(deepest_marked_bytes_, port.max_queue_bytes);
    has_marks_upstream_ |=
        is_paused(port, kOftenPaused) && share(port.ecn_marks, port) >= kMostMarked;
  }
  for (const PortSample& port : ports) {
    if (switches_.contains(lower_case(port.peer))) continue;
    switches_[lower_case(port.switch_name)].untimed_pauses += port.pause_sent;
  }
  trace_back_pressure(ports);
}

void Symptoms::trace_back_pressure(std::span<const PortSample> ports) {
  std::map<std::string, std::vector<std::string>> paused_by;
  std::vector<std::string> backed_up;
  for (const PortSample& port : ports) {
    const std::string name = lower_case(port.switch_name);
    if (is_bottleneck(port) || causes_pauses(port)) backed_up.push_back(name);
    if (floods_with_pauses(port)) switches_[name].holds_back = true;
    if (!is_paused(port, kOftenPaused)) continue;
    if (const std::string pauser = pauser_of(port); !pauser.empty()) {
      switches_[pauser].holds_back = true;
      paused_by[pauser].push_back(name);
    }
  }
  while (!backed_up.empty()) {
    const std::string name = std::move(backed_up.back());
    backed_up.pop_back();
    if (std::exchange(switches_[name].is_backed_up, true)) continue;
    backed_up.insert(backed_up.end(), paused_by[name].begin(), paused_by[name].end());
  }
}

const Symptoms::Switch& Symptoms::switch_of(const PortSample& port) const {
  return switches_.at(lower_case(port.switch_name));
}

// Some switches report the time for which a port kept its peer paused. A switch that has no rows
// can only be judged from this side.
std::string Symptoms::pauser_of(const PortSample& port) const {
  std::string peer = lower_case(port.peer);
  if (port.pause_sent <= port.pause_received) {
    if (switches_.contains(peer)) return peer;
    if (port.is_edge()) return "";
  }
  return lower_case(port.switch_name);
}

// No row has the time for which a host was paused, so the number of frames stands in.
bool Symptoms::floods_with_pauses(const PortSample& port) const {
  const Switch& owner = switch_of(port);
  return port.pause_sent >= kFewPauseFrames && !switches_.contains(lower_case(port.peer)) &&
         owner.untimed_pauses >= kFloodOfPauses * owner.most_packets;
}

// A packet is marked once, so a paused port that marks most of them leaves few to those after it.
bool Symptoms::is_marking(const PortSample& port) const {
  return share(port.ecn_marks, port) >= kActiveMarks || (port.ecn_marks > 0 && has_marks_upstream_);
}

// Senders that overreact to heavy marking leave even a bottleneck idle at times.
bool Symptoms::is_bottleneck(const PortSample& port) const {
  if (port.utilization >= kMostlyBusy && port.utilization + port.paused_fraction >= kFull) {
    return is_marking(port) || (port.ecn_marks > 0 && drops_steadily(port));
  }
  return port.utilization >= kHalfBusy && port.paused_fraction < kOftenPaused &&
         share(port.ecn_marks, port) >= kHeavyMarks;
}

// Under DCQCN one mark halves a flow, so marks are few, and senders that have been cut leave the
// port idle at times. What shows its congestion is the pauses that its queue calls for.
bool Symptoms::causes_pauses(const PortSample& port) const {
  const Switch& owner = switch_of(port);
  return share(port.ecn_marks, port) >= kSparseMarks && port.utilization >= kHalfBusy &&
         port.paused_fraction < kOftenPaused && owner.pauses_sent >= kRepeatedPauseFrames &&
         port.max_queue_bytes >= owner.deepest->max_queue_bytes / 2;
}

// Where others mark, a port is excused if its queue stayed short (the drops were at its ingress),
// if it trims for a host (the last hop need not mark) or if it is kept paused. A switch that
// marks and keeps its peers paused drops for want of headroom, whatever the port's queue holds.
bool Symptoms::drops_unmarked(const PortSample& port) const {
  if (!has_marks_) {  // a drop or two are weighed against the traffic of all ports
    return port.drops >=
           kStrayDrops * std::max(port.drops < kFewDrops ? packets_ : port.tx_packets, 1.0);
  }
  if (const Switch& owner = switch_of(port); owner.has_marks && owner.holds_back) return false;
  return port.ecn_marks == 0 && drops_steadily(port) &&
         port.max_queue_bytes >= deepest_marked_bytes_ / 4 && !(port.is_edge() && port.trims > 0) &&
         !is_paused(port, kStormPaused);
}

bool Symptoms::drops_despite_marks(const PortSample& port) const {
  return has_marks_ && drops_steadily(port) && !drops_unmarked(port) && !is_in_storm(port);
}

bool Symptoms::is_in_storm(const PortSample& port) const {
  if (is_bottleneck(port)) return false;
  if (is_paused(port, kStormPaused)) {
    const bool waits_unmarked = port.paused_fraction >= kMostlyPaused && !is_marking(port) &&
                                port.max_queue_bytes >= deepest_marked_bytes_ / 2;
    const std::string pauser = pauser_of(port);
    return waits_unmarked || pauser.empty() || !switches_.at(pauser).is_backed_up;
  }
  const Switch& owner = switch_of(port);
  return floods_with_pauses(port) && !owner.is_backed_up && !is_marking(*owner.deepest);
}

// Trims at an edge port are how Ultra Ethernet absorbs an incast, which no fabric can prevent.
bool Symptoms::is_overrun(const PortSample& port) const {
  if (!port.is_edge() && port.utilization >= kFull && share(port.trims, port) >= kHeavyTrims) {
    return true;
  }
  return is_bottleneck(port) && (switch_of(port).holds_back || is_paused(port, kOftenPaused));
}

// One flow at line rate fills a link too, but does no harm. Senders that marks have slowed can
// leave it little more than half busy, which counts if the other is all but idle.
bool Symptoms::is_hot(const PortSample& port, const PortSample& spare) const {
  if (causes_pauses(port)) return true;
  const double least_busy = spare.utilization <= port.utilization / 4 ? kHalfBusy : kFull;
  if (port.utilization >= least_busy && is_marking(port)) return true;
  if (port.utilization < kHot) return false;
  return share(port.ecn_marks, port) >= kHeavyMarks || drops_steadily(port) ||
         share(port.trims, port) >= kActiveMarks || is_paused(port, kOftenPaused);
}

// A management port, or one that is down, has nothing to offer.
bool Symptoms::could_relieve(const PortSample& spare, const PortSample& hot) {
  return spare.utilization + spare.paused_fraction <= hot.utilization / 2 &&
         spare.speed_gbps >= hot.speed_gbps / 4;
}

}  // namespace uenic::app
