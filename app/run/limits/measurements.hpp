#pragma once

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

// What a run measures in order to say what limited it. Every figure is a sum, an extreme or a set,
// or comes from one NIC alone, so none depends on the order in which hosts and ports are run.
namespace uenic::app {

/// What a flow's sender is waiting for.
enum class Wait : std::uint8_t {
  kConnection,  ///< a slot of its own NIC, and the firmware that opens it
  kPeerSlot,
  kWindow,
  kPool,
  kController,
  kRecovery,  ///< of a packet that is resent, and at the lower rate that this brought
  kTurn,      ///< it may send: its NIC, the line, credit, or the end of a pause
  kAcks,      ///< it has nothing to send
};
inline constexpr std::array<std::string_view, 8> kWaitNames = {
    "connection", "peer_slot", "window", "packet_pool", "controller", "recovery", "turn", "acks"};

template <typename Nanoseconds>
struct Waits {
  std::array<Nanoseconds, kWaitNames.size()> ns{};

  Nanoseconds& operator[](Wait wait) { return ns[static_cast<std::size_t>(wait)]; }
  Nanoseconds operator[](Wait wait) const { return ns[static_cast<std::size_t>(wait)]; }
};

/// What can happen to a flow or to one of its frames.
enum Incident : std::uint8_t {
  kHasOpened = 1,
  kWasMarked = 2,
  kMetFullQueue = 4,  ///< dropped or trimmed
  kMetFullReceiver = 8,
  kMetFault = 16,
  kMetDeadLink = 32,
  kFoundNoPeerSlot = 64,
};

/// It is small, as there may be millions.
struct FlowMeasurements {
  Waits<float> waits;
  float arrived_share = 1;
  std::uint8_t incidents = 0;

  [[nodiscard]] bool has(unsigned any_of) const { return (incidents & any_of) != 0; }
};

/// The most that was in use at once: of one connection's window, and otherwise of one NIC.
struct Peaks {
  std::uint32_t window_pkts = 0;
  std::uint32_t pool_pkts = 0;
  std::uint32_t connections = 0;
  std::uint32_t receive_buffer_bytes = 0;
};

struct Measurements {
  /// Of the ports between switches that marked a flow, those with the lowest and highest index.
  using MarkingPorts = std::array<std::uint32_t, 2>;

  std::vector<FlowMeasurements> flows;
  boost::unordered_flat_map<std::uint32_t, MarkingPorts> marking_ports;  ///< by flow; not sprayed
  Peaks peaks;
  std::map<std::uint8_t, std::uint64_t> nacks;  ///< sent, by code
  std::uint64_t spurious_retransmits = 0;
};

}  // namespace uenic::app
