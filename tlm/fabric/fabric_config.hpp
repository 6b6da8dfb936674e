#pragma once

#include <cstdint>
#include <vector>

#include "tlm/fabric/pfc/pfc_config.hpp"
#include "tlm/fabric/topology.hpp"
#include "tlm/wire/descriptor.hpp"

namespace uenic::fabric {

/// Each rate is a chance for one frame.
struct Faults {
  double loss_rate = 0;
  double burst_rate = 0;  ///< of starting a burst, which loses burst_frames in a row on that link
  std::uint32_t burst_frames = 8;
  double corruption_rate = 0;  ///< a bit flips, and the FCS shows it
  double duplication_rate = 0;
  double reorder_rate = 0;  ///< of being held up by a random part of reorder_delay_ps
  sim::Picos reorder_delay_ps = 500 * sim::kNanosecond;
};

/// Of the link from one node to a neighbour.
struct LinkFaults {
  NodeId from = 0;
  NodeId to = 0;
  Faults faults;
};

/// A link that is down loses every frame that would arrive over it. Routes do not change.
struct Outage {
  NodeId from = 0;
  NodeId to = 0;
  sim::Picos down_ps = 0;
  sim::Picos up_ps = sim::kNever;
};

/// Loses the first `times` transmissions of one data packet, or with `ack` the answers to them.
struct ScriptedDrop {
  std::uint32_t flow = 0;
  std::uint64_t packet = 0;
  std::uint32_t times = 1;
  bool ack = false;
};

/// Sizes are of one queue of one egress port, and count frames with their FCS.
struct SwitchConfig {
  std::uint32_t buffer_bytes = 1'000'000;
  bool ecn = true;
  std::uint32_t ecn_min_bytes = 42'000;
  std::uint32_t ecn_max_bytes = 168'000;
  double ecn_top_chance = 1;  ///< of a mark just below `ecn_max_bytes`
  Priorities ecn_priorities{0xFF};
  bool marks_last_hop = true;
  bool trim = false;  ///< a request that finds the data queue full is cut to its headers
  bool npm = false;
  std::uint32_t npm_threshold_bytes = 42'000;      ///< a shorter queue is not reported
  sim::Picos npm_interval_ps = sim::kMicrosecond;  ///< between reports on one flow in one queue
  PfcConfig pfc;                                   ///< with it, nothing is trimmed
};

struct FabricConfig {
  std::uint64_t seed = 1;
  wire::Framing framing;
  SwitchConfig switches;
  Faults trip_faults;  ///< once for each trip through the fabric, on its last link
  std::vector<LinkFaults> link_faults;
  std::vector<Outage> outages;
  std::vector<ScriptedDrop> drops;
  /// Unless 0, hosts and ports run in lanes of the calendar. No link may be faster than this, and
  /// hosts may act on each other through the fabric only. With PFC there are no lanes, as the
  /// search for deadlock sees all ports at once.
  sim::Picos lookahead_ps = 0;
};

}  // namespace uenic::fabric
