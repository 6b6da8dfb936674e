// What the host keeps of a connection on which it sends.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>

#include "tlm/host/byte_ranges.hpp"
#include "tlm/host/inbound/response_log.hpp"
#include "tlm/host/outbound/pending_work.hpp"
#include "tlm/sim/fifo.hpp"

namespace uenic::host {

/// A message as the transport sends it: one try of a WRITE, SEND or no-op, one request of a READ,
/// the answer to one, or a control packet that ends a connection.
struct Message {
  enum class Kind : std::uint8_t { kWork, kReadRequest, kReadData, kClose, kCloseRequest };
  Kind kind = Kind::kWork;
  wire::Ses ses;  ///< of its first packet
  std::uint64_t address = 0;
  std::uint32_t bytes = 0;
  wire::Label label;               ///< of its first packet
  std::uint64_t key = 0;           ///< with kReadData: the region's
  std::uint64_t work = 0;          ///< with kWork: its number among the pending work
  std::uint64_t first_packet = 0;  ///< counts through the connection
  std::uint64_t end_packet = 0;
  bool is_cut = false;  ///< its last packet is an abort
};

/// The part of a connection that the NIC and the peer know. It outlives a shared one's user, and a
/// connection that has closed for a while gets a new one.
struct NicConnection {
  std::uint16_t slot = 0;
  std::uint16_t pdcid = 0;
  wire::Psn start_psn = 0;
  std::optional<std::uint16_t> peer_pdcid;
  sim::Picos opened_at = 0;
  std::uint16_t message_id = 0;
  std::uint8_t restarts = 0;
  std::optional<wire::Psn> restart_psn;
  bool has_lost_syn = false;
  bool is_dismissed = false;          ///< it closes as soon as it is idle,
  sim::Picos close_by = sim::kNever;  ///< and starts no message from this time on
  sim::Picos close_from = 0;          ///< no late SYN can open it again by then
  bool is_closing = false;
  std::optional<sim::Picos> clear_at;  ///< of an idle one
  std::uint64_t posted_packets = 0;
  std::uint64_t fetched_packets = 0;
  std::uint64_t answered_packets = 0;
  std::uint64_t cleared_packets = 0;
  ResponseLog responses;  ///< to the data of its READs

  [[nodiscard]] std::uint64_t number_of(wire::Psn psn) const {
    const wire::Psn base = start_psn + static_cast<wire::Psn>(answered_packets);
    return answered_packets + static_cast<std::uint64_t>(wire::psn_distance(psn, base));
  }

  /// For a later opening that goes on where this one has ended, with no SYN.
  [[nodiscard]] NicConnection sequel() const {
    return {.pdcid = pdcid,
            .start_psn = start_psn + static_cast<wire::Psn>(fetched_packets),
            .peer_pdcid = peer_pdcid};
  }
};

struct Connection {
  enum class Phase : std::uint8_t { kFree, kWaiting, kOpening, kOpen, kClosing, kClosed };
  /// A responder is the return direction of a connection that the peer opened. A farewell sends one
  /// packet, once, so that the peer frees a connection which has failed here.
  enum class Role : std::uint8_t { kInitiator, kResponder, kFarewell };

  enum class Cut : std::uint8_t { kNone, kWanted, kOrdered };

  struct Queued {
    WorkRequest work;
    bool is_cancelled = false;
  };
  struct Read {
    WorkRequest work;
    ByteRanges ranges;
    std::uint32_t parts = 0;  ///< asked for and not here yet
  };

  ConnectionId id = 0;
  Peer peer;
  Phase phase = Phase::kFree;
  Role role = Role::kInitiator;
  Status status = Status::kOk;
  bool released = false;  ///< by its user
  bool nic_has_message = false;
  bool is_over = false;  ///< the slot can be closed
  bool watches_reads = false;
  bool drains = false;  ///< an ordered one tries again only when all in transit is answered
  NicConnection nic;
  std::uint64_t first_own_packet = 0;  ///< its labels count from here
  sim::Fifo<Queued> work;
  PendingWork pending;
  sim::Picos retry_at = 0;                            ///< for which it is on the calendar
  std::map<std::uint32_t, std::uint8_t> generations;  ///< by endpoint
  sim::Fifo<Message> read_data;
  sim::Fifo<Message> in_transit;
  std::size_t unposted = 0;             ///< the last of those, after a restart
  Cut cut = Cut::kNone;                 ///< of the message that the NIC has
  std::map<std::uint16_t, Read> reads;  ///< by message id
  std::optional<std::uint16_t> asking;  ///< the READ that is first in `work`, once it has begun,
  std::uint32_t read_offset = 0;        ///< and its next part
  std::uint32_t read_parts = 0;
  sim::Picos progress_at = 0;
  std::map<std::uint64_t, std::uint32_t> resends;

  [[nodiscard]] bool is_drained() const { return in_transit.empty() && reads.empty(); }
  [[nodiscard]] bool is_idle() const {
    return is_drained() && work.empty() && pending.empty() && read_data.empty();
  }

  /// Null if the packet has been answered, or was never posted.
  Message* message_of(std::uint64_t packet) {
    if (in_transit.empty() || packet < in_transit.front().first_packet ||
        packet >= in_transit.back().end_packet) {
      return nullptr;
    }
    if (packet >= in_transit.back().first_packet) return &in_transit.back();
    return &std::ranges::upper_bound(in_transit, packet, {}, &Message::first_packet)[-1];
  }

  std::uint16_t next_message_id() {
    while (reads.contains(nic.message_id)) ++nic.message_id;
    return nic.message_id++;
  }
};

}  // namespace uenic::host
