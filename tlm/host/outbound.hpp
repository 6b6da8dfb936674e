#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "tlm/host/context.hpp"
#include "tlm/host/spare_connections.hpp"
#include "tlm/sim/fifo.hpp"

namespace uenic::host {

/// A message as the transport sends it: a WRITE or SEND, one request of a READ, the answer to one,
/// or the packet that closes a connection.
struct Message {
  enum class Kind : std::uint8_t { kWork, kReadRequest, kReadData, kClose };

  Kind kind = Kind::kWork;
  wire::Ses ses;  ///< of its first packet
  std::uint64_t address = 0;
  std::uint32_t bytes = 0;
  wire::Label label;               ///< of its first packet
  std::uint64_t first_packet = 0;  ///< counts through the connection
  Completion completion;           ///< with kWork
};

/// The connections on which a host sends: their work queues, their life cycle, and what each packet
/// carries. It acts on the NIC only from the calendar, so the NIC may call it at any time.
class Outbound {
 public:
  explicit Outbound(Context& context) : context_(context) {}

  /// One that answers READs goes first, as the peer holds a slot until it has.
  ConnectionId connect(const Peer& peer, bool answers_reads = false);
  void post(ConnectionId id, const WorkRequest& work);
  void post_read_data(ConnectionId id, const Message& message, sim::Picos time);
  void disconnect(ConnectionId id);
  void close_idle_connections();
  void fail(std::uint16_t slot, Status status);
  [[nodiscard]] bool has_failed(ConnectionId id) const;
  /// One that answers READs may close while it is idle, and then takes no more.
  [[nodiscard]] bool has_begun_to_close(ConnectionId id) const;
  [[nodiscard]] bool waits_for_slot(ConnectionId id) const;
  [[nodiscard]] std::size_t used_slots() const { return holders_.size() - free_slots_.size(); }

  void on_commit(const nic::Commit& commit);
  void fetch(std::uint16_t slot, wire::Psn psn, wire::Descriptor& packet);
  /// Where the data of a READ goes; nothing if no READ waits for it.
  [[nodiscard]] std::optional<std::uint64_t> address_for(const wire::Descriptor& read_data) const;
  /// Once that data is in memory.
  void count_read_data(const wire::Ses& ses, sim::Picos time);

 private:
  enum class Phase : std::uint8_t { kFree, kWaiting, kOpening, kOpen, kClosing, kClosed };

  struct Read {
    WorkRequest work;
    std::uint32_t parts_left;
  };
  /// The part of a connection that the NIC and the peer know, which outlives a shared one's user.
  struct NicConnection {
    std::uint16_t slot = 0;
    std::uint16_t pdcid = 0;
    std::uint16_t message_id = 0;
    wire::Psn start_psn = 0;
    bool is_dismissed = false;  // it closes as soon as it is idle
    std::uint64_t posted_packets = 0;
    std::uint64_t fetched_packets = 0;
    std::uint64_t acked_packets = 0;

    [[nodiscard]] std::uint64_t number_of(wire::Psn psn) const;
  };

  struct Connection {
    ConnectionId id = 0;
    Peer peer;
    Phase phase = Phase::kFree;
    Status status = Status::kOk;
    bool answers_reads = false;
    bool released = false;  // by the application
    bool close_posted = false;
    bool nic_has_message = false;
    bool watches_reads = false;
    NicConnection nic;
    std::uint64_t first_own_packet = 0;  // those before it were its earlier users'

    sim::Fifo<WorkRequest> work;
    std::uint32_t read_offset = 0;  // in the first of them
    sim::Fifo<Message> read_data;
    sim::Fifo<Message> in_transit;
    std::map<std::uint16_t, Read> reads;  // by message id
    std::uint32_t read_parts = 0;         // asked for and not here yet
    sim::Picos progress_at = 0;
    std::map<std::uint64_t, std::uint32_t> resends;

    [[nodiscard]] bool is_reading() const {
      return !reads.empty() || (!work.empty() && work.front().operation == Operation::kRead);
    }
    [[nodiscard]] bool is_idle() const {
      return work.empty() && read_data.empty() && in_transit.empty() && reads.empty();
    }
  };

  void serve_at(sim::Picos time, Connection& connection);
  void serve(Connection* connection);
  void retire(Connection& connection);
  void flush(Connection& connection);
  void feed(Connection& connection);
  std::optional<Message> next_message(Connection& connection);
  Message next_read_request(Connection& connection);
  void watch_reads(Connection* connection);

  bool takes_spare(Connection& connection);
  void open_waiting();
  [[nodiscard]] bool has_half_reading() const;
  void open(Connection& connection);
  /// Of one that has become idle; if so, it is now a spare.
  bool stays_open(Connection& connection);
  /// Closes spares until so many slots are about to be free.
  void reclaim(std::size_t slots);
  void dismiss_old_spares();
  void dismiss(ConnectionId spare);
  void close(Connection& connection);
  void release_slot(Connection* connection);
  void recycle(Connection& connection);
  [[nodiscard]] std::uint64_t packets_of(std::uint32_t bytes) const;
  [[nodiscard]] std::uint64_t end_of(const Message& message) const;

  Context& context_;
  std::deque<Connection> connections_;  // never shrinks, so the calendar may hold pointers
  std::vector<ConnectionId> free_ids_;
  sim::Fifo<Connection*> waiting_;  // those that answer READs are in front
  std::size_t waiting_responders_ = 0;
  std::vector<Connection*> holders_;  // by slot
  std::vector<std::uint16_t> free_slots_;
  std::unordered_map<std::uint16_t, Connection*> by_pdcid_;
  std::uint16_t last_pdcid_ = 0;
  std::unordered_map<std::uint16_t, sim::Picos> barred_until_;  // ids whose connection failed
  std::size_t closing_ = 0;                                     // slots whose close has been posted
  SpareConnections spares_;
  sim::Picos idle_timeout_ = context_.config.idle_timeout;
  sim::Alarm<Outbound, &Outbound::dismiss_old_spares> spare_due_{context_.calendar, *this};
};

}  // namespace uenic::host
