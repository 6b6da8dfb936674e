#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "tlm/fabric/topology.hpp"
#include "tlm/wire/pause.hpp"

namespace uenic::fabric {

/// A set of the eight priorities.
struct Priorities {
  std::uint8_t bits = 0;

  [[nodiscard]] bool has(unsigned priority) const {
    return (bits & wire::priority_bit(priority)) != 0;
  }
};

/// Priority flow control in the switches. Sizes count frames with their FCS.
struct PfcConfig {
  /// Without a limit of its own, a pool has this one, which keeps a queue within 32 bits.
  static constexpr std::uint32_t kLargestPoolBytes = 1'000'000'000;

  bool enabled = false;
  Priorities priorities{wire::priority_bit(3)};  ///< the lossless ones

  // Of one ingress port and priority.
  std::uint32_t xoff_bytes = 500'000;
  std::uint32_t xon_bytes = 490'000;
  std::optional<std::uint32_t> headroom_bytes;  ///< if absent, what the port's cable needs
  // Of one switch.
  std::uint32_t shared_bytes = kLargestPoolBytes;
  std::uint32_t shared_headroom_bytes = kLargestPoolBytes;

  std::uint16_t quanta = 0xFFFF;
  sim::Picos reaction_ps = 0;  ///< of both PHYs and the peer; a pause frame takes that much longer
  std::uint32_t frame_line_bytes = 4222;  ///< of the longest frame
  std::uint32_t host_rate_mbps = 400'000;

  /// Hosts keep to their own rate, whatever their cable's is.
  [[nodiscard]] std::uint32_t sending_rate_mbps(const Topology& topology,
                                                const Cable& cable) const {
    return cable.lower < topology.hosts ? host_rate_mbps : cable.spec.rate_mbps;
  }
};

/// What can still arrive over a cable once a pause is called for: what is sent while the pause and
/// the data are under way, the frame that delays the pause, the pause itself, and the frame that
/// the peer has begun.
inline std::uint64_t headroom_needed(const PfcConfig& pfc, const Topology& topology,
                                     const Cable& cable) {
  constexpr sim::Picos kBytePsAt1Mbps = sim::line_time(1, 1);
  const std::uint64_t fastest_mbps =
      std::max(pfc.sending_rate_mbps(topology, cable), cable.spec.rate_mbps);
  const std::uint64_t slowest_mbps =
      std::min(pfc.sending_rate_mbps(topology, cable), cable.spec.rate_mbps);
  const sim::Picos loop_ps = 2 * cable.spec.latency_ps + pfc.reaction_ps +
                             topology.latency_of(cable.lower) + topology.latency_of(cable.upper);
  const std::uint64_t until_sent_bytes = pfc.frame_line_bytes + wire::kQuantumBytes;
  return (loop_ps * fastest_mbps + kBytePsAt1Mbps - 1) / kBytePsAt1Mbps +
         until_sent_bytes * fastest_mbps / slowest_mbps + pfc.frame_line_bytes;
}

}  // namespace uenic::fabric
