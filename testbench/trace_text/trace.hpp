#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "tlm/wire/packet.hpp"

// A text trace as it was written, one Statement a timed line.
namespace uenic::bench::trace {

/// A PSN's distance from its connection's start PSN; -1 is the PSN before it.
using PacketNumber = std::int64_t;

inline constexpr int kSackBits = 64;

struct Connection {
  std::string name;
  wire::Packet outbound;  ///< the layers under the PDS header, from the NIC to its peer
  wire::WireConfig config;
  std::uint16_t id = 0;
  std::uint16_t peer_id = 0;
  wire::Psn start_psn = 0;
  bool midstream = false;  ///< its SYNs went before the capture began
  bool standard = false;   ///< without the timestamp extension
  bool ordered = false;
};

struct Send {
  std::uint32_t packets = 0;  ///< a message
  std::uint32_t payload_bytes = 0;
  std::uint32_t skipped = 0;  ///< packets of the first message that went before the capture began
};

struct Resend {};

struct Close {};

struct Probe {
  std::uint16_t opaque = 0;
};

struct Ack {
  enum class Echo : std::uint8_t { kSendTime, kGiven, kNone };

  wire::PdsType type{};
  std::uint8_t flags = 0;
  std::optional<PacketNumber> cack;
  std::vector<PacketNumber> sack;  ///< sorted
  std::optional<PacketNumber> sack_base;
  std::uint16_t probe_opaque = 0;
  std::uint16_t service_time = 0;
  std::uint8_t ce_count = 0;
  std::uint8_t pkt_count = 0;
  Echo echo = Echo::kSendTime;
  std::uint64_t echo_time_ns = 0;
};

struct Nack {
  std::uint8_t flags = 0;
  std::uint8_t code = 0;
  std::uint32_t payload = 0;
};

/// Literal bytes from the PDS header on, sent by the peer.
struct Reply {
  std::vector<std::uint8_t> bytes;
};

/// A literal Ethernet frame.
struct Raw {
  std::vector<std::uint8_t> bytes;
};

struct Statement {
  std::size_t line = 0;
  std::uint64_t time_ns = 0;
  std::uint64_t gap_ns = 0;
  std::size_t frames = 1;
  std::size_t connection = 0;         ///< index in Trace::connections; unused by Raw
  std::vector<PacketNumber> packets;  ///< one a frame, for Resend, Ack and Nack
  std::size_t cut_bytes = 0;          ///< lost from each frame's end on the wire
  std::size_t snap_bytes = SIZE_MAX;  ///< the most that is captured of each frame
  std::variant<Send, Resend, Close, Probe, Ack, Nack, Reply, Raw> action;
};

struct Trace {
  std::uint32_t clock_start_ns = 0;
  std::vector<Connection> connections;
  std::vector<Statement> statements;
};

}  // namespace uenic::bench::trace
