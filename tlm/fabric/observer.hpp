#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "tlm/fabric/topology.hpp"
#include "tlm/wire/descriptor.hpp"

namespace uenic::fabric {

enum class LossCause : std::uint8_t {
  kQueueFull,
  kRandom,
  kBurst,
  kCorrupted,
  kScripted,
  kLinkDown,
  kNoRoute,
};
inline constexpr std::size_t kNumLossCauses = 7;

constexpr std::string_view name_of(LossCause cause) {
  constexpr std::array<std::string_view, kNumLossCauses> kNames{
      "queue_full", "random", "burst", "corrupted", "scripted", "link_down", "no_route"};
  return kNames[static_cast<std::size_t>(cause)];
}

/// One switch egress port and the link behind it.
struct PortCounters {
  NodeId node = 0;
  std::uint32_t port = 0;
  NodeId peer = 0;
  std::uint32_t rate_mbps = 0;
  sim::Picos busy_ps = 0;
  std::uint64_t tx_packets = 0;
  std::uint64_t drops = 0;  ///< for a full queue
  std::uint64_t trims = 0;
  std::uint64_t link_losses = 0;
  std::uint64_t ecn_marks = 0;
  std::uint64_t npm_reports = 0;      ///< about this port
  std::uint32_t max_queue_bytes = 0;  ///< of either queue
};

/// Times count from Fabric::start_time(), and calls about different ports need not come in their
/// order. `port` is an index into Fabric::counters().
class Observer {
 public:
  virtual ~Observer() = default;
  /// The data queue's depth has changed.
  virtual void on_queue(sim::Picos time, std::size_t port, std::uint32_t bytes) = 0;
  virtual void on_mark(sim::Picos time, std::size_t port, const wire::Descriptor& frame) = 0;
  virtual void on_trim(sim::Picos /*time*/, const wire::Descriptor& /*frame*/) {}
  virtual void on_loss(sim::Picos time, LossCause cause, const wire::Descriptor& frame) = 0;
};

}  // namespace uenic::fabric
