#pragma once

#include <cstdint>
#include <vector>

#include "tlm/blocks/lazy_table.hpp"
#include "uenic/model/csr.hpp"
#include "uenic/model/hardware.hpp"
#include "uenic/model/records.hpp"

namespace uenic::model {

/// What each connection sends next, whether it may, and from when on. Which of those that may goes
/// first is up to whoever issues the events.
class TxScheduler {
 public:
  static constexpr BlockId kId = kTxScheduler;

  TxScheduler(const Hardware& hardware, const Config& config)
      : window_pkts_(hardware.window), config_(config) {}

  void process(Txn& txn);

 private:
  /// Holds until an ACK has one.
  static constexpr std::uint8_t kDefaultMpr = 8;

  struct Connection {
    bool queued = false;  // these two outlive a connection, as the lines that they mirror do
    bool parked = false;
    bool has_message = false;
    bool starts_message = false;
    bool refused = false;
    bool timed_out = false;
    bool wants_probe = false;
    bool wants_query = false;
    bool wants_repeat = false;
    bool owes_clear = false;
    bool going_back = false;  // until the base moves, NACKs are old news
    std::uint8_t mpr = kDefaultMpr;
    std::uint32_t bytes_left = 0;
    std::uint32_t lost = 0;  // ordered delivery: the newest so many; else the bits of lost_ring
    std::uint32_t since_ns = 0;
    std::uint64_t gap = 0;  // the pause from since_ns on, in 256ths of a ns
    std::vector<std::uint64_t> lost_ring;
  };

  static void follow_peer(Txn& txn, Connection& connection);
  static Errand next_errand(const Connection& connection);
  static void follow_errands(const Txn& txn, Connection& connection);
  /// Returns the payload of the packet that goes; a resend counts as full.
  std::uint32_t follow_message(Txn& txn, Connection& connection) const;
  void follow_losses(const Txn& txn, Connection& connection) const;
  static void follow_losses_in_order(const Txn& txn, Connection& connection);
  /// Returns whether the offer may go as far as the window and the packets in flight are concerned.
  bool offer(Txn& txn, const Connection& connection) const;
  [[nodiscard]] bool fits_in_flight(const Txn& txn, const Connection& connection) const;
  [[nodiscard]] std::uint32_t oldest_lost_ahead(const Txn& txn, const Connection& connection) const;
  void pace(Txn& txn, std::uint32_t bytes, Connection& connection) const;

  std::uint32_t window_pkts_;
  const Config& config_;
  SlotTable<Connection> connections_;
};

/// What a connection's turn issues, given the scheduler's last result for it.
Event turn_event_of(std::uint16_t slot, const ScheduleResult& last, bool paged);

}  // namespace uenic::model
