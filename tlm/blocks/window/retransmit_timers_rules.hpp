#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "tlm/blocks/lazy_table.hpp"
#include "uenic/model/csr.hpp"
#include "uenic/model/hardware.hpp"
#include "uenic/model/records.hpp"

namespace uenic::model {

/// The rules of the block retransmit_timers, with no time in them.
class RetransmitTimersRules {
 public:
  explicit RetransmitTimersRules(const Config& config) : config_(config) {}

  void process(Txn& txn);

 private:
  struct Connection {
    bool failed = false;
    bool armed = false;
    bool walk_queued = false;
    std::uint8_t probes_sent = 0;
    std::uint8_t queries_sent = 0;
    std::uint32_t newest_sent_ns = 0;
    std::uint32_t progress_ns = 0;
    std::uint32_t base_moved_ns = 0;
    std::uint32_t late_ns = 0;
    std::uint32_t probe_due_ns = 0;
    std::uint32_t query_due_ns = 0;
  };

  struct Timer {
    bool running = false;
    std::uint8_t retries = 0;
    std::uint32_t started_ns = 0;
  };

  /// What a timed walk remembers between steps.
  struct Walk {
    std::uint16_t slot = 0;
    bool expired = false;  // the message that it is in
    bool holes_only = false;
    std::optional<std::uint32_t> wake_ns;
  };

  void on_send(Txn& txn, Connection& connection);
  void on_ack(Txn& txn, Connection& connection);
  void on_nack(Txn& txn, const Connection& connection);
  void on_resend(Txn& txn, Connection& connection);
  void on_step(Txn& txn, Connection& connection);
  void check_evidence(Txn& step, const Connection& connection) const;
  void check_timer(Txn& step, const Timer& timer);
  void on_walk_end(Txn& txn, Connection& connection);
  void follow_queries(Txn& txn, Connection& connection) const;
  [[nodiscard]] std::uint32_t silence_ns(const Txn& txn) const;
  void await_answer(const Txn& txn, Connection& connection) const;
  [[nodiscard]] std::uint32_t pause_ns(const Txn& send, const Connection& connection) const;
  const Timer& touch_oldest(Txn& txn, const Connection& connection);
  [[nodiscard]] std::uint32_t timeout_ns(const Txn& txn, std::uint8_t retries = 0) const;
  [[nodiscard]] std::uint32_t reorder_window_ns(const SignalResult& signal,
                                                const Connection& connection) const;
  [[nodiscard]] bool uses_probes(const Txn& txn) const {
    return config_.probe_ns != 0 && config_.retransmit_fast && txn.sack.scheduled;
  }
  /// A probe before the first ACK has to carry SYN, which the standard does not allow.
  [[nodiscard]] bool probes_with_syn(const Txn& txn) const {
    return uses_probes(txn) && config_.extension_enable;
  }
  static void report(const Timer& timer, TimerResult& result);

  const Config& config_;
  std::array<std::uint32_t, reg::kTimeout.count> timeouts_ns_{};
  std::array<std::uint32_t, reg::kTimeoutShift.count> rtt_shifts_{};
  SlotTable<Connection> connections_;
  LazyTable<Timer> timers_;  // by pool index
  Walk walk_;
};

}  // namespace uenic::model
