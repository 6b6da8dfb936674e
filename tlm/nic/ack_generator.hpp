#pragma once

#include <cstdint>
#include <optional>

#include "tlm/nic/csr.hpp"
#include "tlm/nic/peer_lookup.hpp"
#include "tlm/nic/receive_window.hpp"
#include "tlm/sim/fifo.hpp"

namespace uenic::nic {

/// Whoever is offered a request's packet if it is new.
class Placer {
 public:
  virtual Placement place() = 0;

 protected:
  ~Placer() = default;
};

/// A request, or with none the oldest flush timer, and what comes of it.
struct Reception {
  const RequestFields* request = nullptr;
  Placer* placer = nullptr;
  Receipt receipt;  ///< comes in with `now_ns`
};

/// The receiving side: opens a connection on a SYN, knows which packets have arrived, offers each
/// new one to the host exactly once, and answers with coalesced ACKs or a NACK.
class AckGenerator {
 public:
  using Payload = Reception;
  /// From taking a request to its receipt, without the host's answer.
  static constexpr unsigned kLatencyCycles = 4;

  AckGenerator(const Hardware& hardware, const Config& config)
      : window_pkts_(hardware.window), config_(config), peers_(hardware) {}

  void process(Reception& reception);

  /// When the oldest flush timer is due. An ACK does not stop one: it finds nothing to do.
  [[nodiscard]] std::optional<std::uint32_t> next_flush_ns() const {
    return flushes_.empty() ? std::nullopt : std::optional(flushes_.front().due_ns);
  }

 private:
  static constexpr std::size_t kMaxFlushes = 128;

  /// The packet that an ACK is about.
  struct Trigger {
    wire::Psn psn = 0;
    bool marked = false;
    bool retx = false;
    std::optional<std::uint32_t> stamp_ns;
  };
  struct Connection {
    bool closed = false;
    bool in_order = false;
    bool owes_ack = false;  // a packet beyond a gap asked for one
    bool is_past_syn = false;
    std::uint16_t own_pdcid = 0;
    std::uint16_t peer_pdcid = 0;
    wire::Psn start_psn = 0;
    std::uint32_t syn_ended_ns = 0;  // no request with SYN left its sender after this
    ReceiveWindow window;
    std::uint32_t total_bytes = 0;
    std::uint32_t unanswered = 0;
    std::uint32_t marks = 0;
    std::uint32_t flush_ns = 0;
    Trigger last;
    std::uint32_t last_arrival_ns = 0;
    Route route;
  };
  struct Flush {
    std::uint16_t slot;
    std::uint32_t due_ns;
    bool asks_close = false;
  };

  void flush(Receipt& receipt);
  void ask_for_room(const RequestFields& request, Receipt& receipt);
  void keep_slot(const RequestFields& request, Connection& connection, const Receipt& receipt);
  /// Each of these three returns a NACK's code, or 0.
  std::uint8_t connect(const RequestFields& request, Receipt& receipt);
  std::uint8_t serve(const Reception& reception, Connection& connection, Receipt& receipt);
  std::uint8_t admit(const Reception& reception, Connection& connection, Receipt& receipt) const;
  /// Returns whether the packet's ACK can wait.
  bool coalesce(const RequestFields& request, Connection& connection, Receipt& receipt);
  void answer_probe(const RequestFields& probe, const Connection& connection,
                    Receipt& receipt) const;
  static void acknowledge(const Trigger& trigger, Connection& connection, Receipt& receipt);
  static Reply ack_of(const Trigger& trigger, const Connection& connection);
  static Trigger trigger_of(const RequestFields& request);
  static void describe(const Connection& connection, Receipt& receipt);

  std::uint32_t window_pkts_;
  const Config& config_;
  PeerLookup peers_;
  SparseTable<Connection> connections_;
  sim::Fifo<Flush> flushes_;
  std::uint32_t next_asked_way_ = 0;
};

}  // namespace uenic::nic
