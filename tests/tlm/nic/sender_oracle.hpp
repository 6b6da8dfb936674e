#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tlm/config/settings.hpp"
#include "tlm/wire/psn.hpp"
#include "uenic/model/records.hpp"

namespace uenic::test {

/// An ACK with the extension. Packets are numbered from the connection's first, and never wrap.
struct StoryAck {
  int cack = -1;
  int packet = 0;
  int sack_base = 0;
  std::uint64_t sack_bitmap = 0;
  int ce_count = 0;
  int pkt_count = 1;
  std::int64_t echo_ns = 0;
};

/// The sender's rules for one connection, stated as plainly as possible and sharing no code with
/// the model: a set of packets that wait, a real timer for each message, a floating-point rate.
/// It is told each input and each decision of the NIC, and throws std::runtime_error at a wrong
/// one.
class SenderOracle {
 public:
  /// `seen` counts the kinds of case that were judged.
  SenderOracle(const config::Settings& settings, wire::Psn start, std::map<std::string, int>& seen);

  /// Before each input, and at the end: nothing that was due has been left undone.
  void settle(std::int64_t now_ns);
  void send(int packet, int message, std::int64_t now_ns);
  void ack(const StoryAck& ack, const model::Txn& result, std::int64_t now_ns);
  void nack(int packet, bool retx, const model::Txn& result, std::int64_t now_ns);
  /// A resend or an error.
  void decide(const model::Txn& result, std::int64_t now_ns);

 private:
  struct Packet {
    int message = 0;
    std::int64_t sent_ns = 0;
    bool resent = false;
  };
  struct Timer {
    std::int64_t started_ns = 0;
    bool lazy = false;  // the NIC may have started it later
    std::uint32_t expiries = 0;
  };

  [[nodiscard]] std::vector<int> waiting_in(int message) const;
  [[nodiscard]] std::int64_t timeout_ns(const Timer& timer) const;
  [[nodiscard]] bool is_lost(int packet, std::int64_t evidence_ns) const;
  void require_in_time(int message, std::int64_t now_ns) const;
  void restart_timers(const std::map<int, int>& oldest, const StoryAck& ack, std::int64_t now_ns);
  void steer(const StoryAck& ack, const model::Txn& result, std::int64_t now_ns);
  void expire(int packet, const model::Txn& result, std::int64_t now_ns);
  void leave(int packet, std::int64_t now_ns);
  void cut_for_overflow(const model::Txn& result, std::int64_t now_ns);
  [[nodiscard]] double cut_rate(double signal) const;
  void set_rate(double gbps, const model::Txn& result);

  config::Settings settings_;
  wire::Psn start_;
  std::map<std::string, int>& seen_;

  std::vector<Packet> packets_;
  std::set<int> waiting_;
  std::map<int, Timer> timers_;  // by message
  std::map<int, model::ResendCause> owed_;
  int cack_ = -1;
  int highest_acked_ = -1;
  bool failed_ = false;
  std::int64_t progress_ns_ = 0;
  std::int64_t newest_echo_ns_ = -1;
  std::optional<std::int64_t> least_rtt_ns_;
  std::int64_t most_rtt_ns_ = 0;
  double rate_gbps_;
  std::int64_t cut_ns_ = -1;
  std::int64_t changed_ns_ = -1;
};

}  // namespace uenic::test
