#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <unordered_map>
#include <vector>

#include "tlm/host/context.hpp"
#include "tlm/host/outbound/connection.hpp"
#include "tlm/host/outbound/spare_connections.hpp"

namespace uenic::host {

/// The connections on which a host sends: their work queues, their life cycle, and what each packet
/// carries. It acts on the NIC only from the calendar, so the NIC may call it at any time.
class Outbound {
 public:
  explicit Outbound(Context& context) : context_(context) {}

  ConnectionId connect(Peer peer);
  void post(ConnectionId id, const WorkRequest& work);
  void cancel(ConnectionId id, std::uint64_t work_id);
  void disconnect(ConnectionId id);
  void close_idle_connections();
  void fail(std::uint16_t slot, Status status);

  /// The return direction of a connection that a peer opened. It holds a slot only while it has, or
  /// has lately had, data to send.
  ConnectionId add_responder(const Peer& peer, const model::Offer& own, std::uint16_t peer_pdcid);
  /// False if it has failed.
  bool post_read_data(ConnectionId id, const Message& message, sim::Picos time);
  /// Its peer has closed, so what it has left to send is of no use.
  void drop_responder(ConnectionId id);

  [[nodiscard]] bool waits_for_slot(ConnectionId id) const;
  [[nodiscard]] std::size_t used_slots() const { return holders_.size() - free_slots_.size(); }

  // As nic::HostSide has them.
  void on_commit(const nic::Commit& commit);
  void on_close_request(std::uint16_t pdcid);
  void fetch(std::uint16_t slot, wire::Psn psn, wire::Descriptor& packet);
  /// These two are about the return direction of a connection that this host opened.
  model::Placement place(const wire::Descriptor& packet, std::uint16_t pdcid, sim::Picos time);
  Response response_to(const nic::Answered& request);

 private:
  using Phase = Connection::Phase;
  using Role = Connection::Role;

  // outbound.cpp: from work to messages, and back to completions.
  void serve_at(sim::Picos time, Connection& connection);
  void serve(Connection* connection);
  void retire(Connection& connection);
  void flush(Connection& connection);
  void feed(Connection& connection);
  void ring(Connection& connection, const Message& message);
  void order(const Connection& connection, model::RegisterField bit);
  std::optional<Message> next_message(Connection& connection);
  std::optional<Message> next_work(Connection& connection);
  void clear_when_idle(Connection& connection);

  // outbound_packets.cpp: what the NIC tells and asks.
  /// Each returns whether the connection has to be served.
  bool follow_peer(const nic::Commit& commit, Connection& connection) const;
  bool take_response(const nic::Commit& commit, Connection& connection);
  static bool follow_base(const nic::Commit& commit, Connection& connection);
  static void follow_cut(const model::Txn& note, Connection& connection);
  static void ask_for_cut(Connection& connection);

  // outbound_reads.cpp
  std::optional<Message> next_read_request(Connection& connection);
  std::uint8_t take_read_data(Connection& connection, std::uint16_t message_id,
                              const wire::Descriptor& packet, const wire::Label& label,
                              sim::Picos time);
  void end_read(Connection& connection, std::uint16_t message_id, Status status, std::uint8_t code,
                sim::Picos time);
  void watch_reads(Connection* connection);

  // outbound_slots.cpp
  Connection& add_connection(const Peer& peer, Role role);
  void wait_for_slot(Connection& connection);
  bool takes_spare(Connection& connection);
  void open_waiting();
  [[nodiscard]] bool has_had_turn(const Connection& responder) const;
  void open(Connection& connection);
  [[nodiscard]] std::uint64_t draw_for(const Connection& connection) const;
  void choose_id(Connection& connection);
  void open_slot(Connection& connection);
  void restart(Connection* connection);
  /// Of one that has become idle; if so, it is now a spare.
  bool stays_open(Connection& connection);
  /// Closes spares until so many slots are about to be free.
  void reclaim(std::size_t slots);
  void dismiss_old_spares();
  void dismiss(ConnectionId spare);
  /// Of one that is to close, with all answered: the packet that says so, once that is due.
  std::optional<Message> close_message(Connection& connection);
  void close(Connection& connection);
  void release_slot(Connection* connection);
  void bid_farewell(Peer peer, const NicConnection& failed);
  void recycle(Connection& connection);

  Context& context_;
  std::deque<Connection> connections_;  // never shrinks, so the calendar may hold pointers
  std::vector<ConnectionId> free_ids_;
  sim::Fifo<Connection*> waiting_;  // the responders are in front
  std::size_t waiting_responders_ = 0;
  std::size_t open_responders_ = 0;
  std::vector<Connection*> holders_;  // by slot
  std::vector<std::uint16_t> free_slots_;
  std::unordered_map<std::uint16_t, Connection*> by_pdcid_;
  std::uint16_t last_pdcid_ = 0;
  std::unordered_map<std::uint16_t, wire::Psn> last_psns_;      // of each id's previous use
  std::unordered_map<std::uint16_t, sim::Picos> barred_until_;  // ids whose connection failed
  std::size_t closing_ = 0;                                     // slots that are about to be free
  SpareConnections spares_;
  sim::Picos idle_timeout_ = context_.config.idle_timeout;
  sim::Alarm<Outbound, &Outbound::dismiss_old_spares> spare_due_{context_.calendar, *this};
};

}  // namespace uenic::host
