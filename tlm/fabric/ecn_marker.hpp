#pragma once

#include <cstdint>

#include "tlm/fabric/fabric_config.hpp"
#include "tlm/fabric/faults/dice.hpp"

namespace uenic::fabric {

/// What sets a port apart from its switch's other ports.
struct PortPlace {
  double queue_scale;
  bool is_last_hop;

  [[nodiscard]] std::uint32_t scaled(std::uint32_t bytes) const {
    return static_cast<std::uint32_t>(bytes * queue_scale);
  }
};

/// Decides which of the frames that leave a data queue are marked.
class EcnMarker {
 public:
  EcnMarker(const SwitchConfig& config, PortPlace place)
      : is_on_(config.ecn && (config.marks_last_hop || !place.is_last_hop)),
        min_bytes_(place.scaled(config.ecn_min_bytes)),
        max_bytes_(place.scaled(config.ecn_max_bytes)),
        config_(config) {}

  [[nodiscard]] std::uint32_t min_bytes() const { return min_bytes_; }

  /// `depth_bytes` is what the frame leaves behind, and `place` is for its Dice.
  [[nodiscard]] bool marks(const wire::Descriptor& frame, std::uint32_t depth_bytes,
                           std::uint64_t place) const {
    if (depth_bytes <= min_bytes_ || !is_on_) return false;
    const wire::IpHeader& ip = frame.headers.ip;
    if (ip.ecn == 0 || ip.ecn == wire::kEcnCongestion) return false;
    if (!config_.ecn_priorities.has(wire::priority_of(ip.dscp))) return false;
    if (depth_bytes >= max_bytes_) return true;
    const double ramp_bytes = max_bytes_ - min_bytes_;
    return Dice(place, frame)
        .hits(Purpose::kMark, config_.ecn_top_chance * (depth_bytes - min_bytes_) / ramp_bytes);
  }

 private:
  bool is_on_;
  std::uint32_t min_bytes_;
  std::uint32_t max_bytes_;
  const SwitchConfig& config_;
};

}  // namespace uenic::fabric
