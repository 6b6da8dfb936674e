#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "testbench/check/judge.hpp"
#include "testbench/check/rules/answered_psns.hpp"
#include "testbench/check/rules/mark_counts.hpp"
#include "testbench/check/sighting.hpp"

namespace uenic::testbench {

enum class Vantage : std::uint8_t {
  kSender,
  kReceiver,
  kPath,  ///< all frames pass, but any can still be lost on either side
};

/// The rules of packet delivery for one direction of one connection, from its opening or from
/// mid-stream.
class ConnectionCheck {
 public:
  /// `first` takes a PSN, and is yet to be given to request(). `from_start`: none went before it.
  ConnectionCheck(const Sighting& first, Vantage vantage, bool from_start, const Judge& judge);

  /// A packet that takes a PSN. By `heard_ns` its sender had acted on every ACK that had passed.
  void request(const Sighting& packet, std::int64_t heard_ns);
  void control(const Sighting& packet);
  /// Whether it is a new ACK that the sender has to act on.
  bool reply(const Sighting& reply);
  /// Reports what waited for a later frame to excuse it.
  void finish();

  /// Whether the packet is of another connection that has the same id.
  [[nodiscard]] bool is_foreign(const Sighting& packet) const;
  /// Whether a copy of the packet has passed, or an ACK has covered it.
  [[nodiscard]] bool has_seen(wire::Psn psn) const;
  [[nodiscard]] bool is_closed() const { return closed_; }
  [[nodiscard]] std::optional<wire::Psn> start() const { return start_; }
  [[nodiscard]] wire::Psn lowest() const { return static_cast<wire::Psn>(lowest_); }
  [[nodiscard]] wire::Psn highest() const { return static_cast<wire::Psn>(highest_); }

 private:
  /// A PSN that does not wrap.
  using Index = std::int64_t;

  struct Acked {
    std::uint64_t frame;
    std::int64_t time_ns;
  };
  struct Packet {
    std::optional<Acked> acked;
    std::optional<std::uint64_t> first_copy;  // the header fields that a resend renews
    std::uint8_t copies = 0;                  // a bit for each kind that passed: see copy_kind()
    bool is_wanted_again = false;             // its response is deferred, or has to be made again
  };
  /// A fault, unless the capture turns out to have missed frames.
  struct Suspicion {
    Index index;
    Finding finding;
  };

  [[nodiscard]] Index index_of(wire::Psn psn) const;
  [[nodiscard]] bool has_arrived(Index index) const;
  [[nodiscard]] std::optional<Acked> first_ack_of(Index index) const;

  void check_window(const Sighting& packet, Index index);
  void check_resend(const Sighting& packet, Index index, std::int64_t heard_ns);
  void note_copy(const Sighting& packet, Index index);
  void follow_nack(const Sighting& nack);
  void follow_window(const wire::Pds& ack);
  bool check_sent(const Sighting& ack, const std::vector<Index>& selected);
  bool check_received(const Sighting& ack, const std::vector<Index>& selected);
  void check_c_flag(const Sighting& reply, wire::Psn psn);
  void credit(const Sighting& ack, const std::vector<Index>& selected);
  void follow_answers(const Sighting& ack);
  void forget_old_packets();
  void suspect(std::vector<Suspicion>& list, Index index, Finding finding);
  /// Those up to `excused` are dropped, and the others reported.
  void resolve(std::vector<Suspicion>& list, Index excused);

  Judge judge_;
  Vantage vantage_;
  std::optional<wire::Psn> start_;
  Index lowest_;
  Index highest_;
  bool highest_is_known_;
  std::optional<Index> first_new_;      // the first that passed without RETX
  std::optional<Index> complete_from_;  // every arrival from here on is in packets_
  std::optional<Index> close_;
  bool closed_ = false;
  bool has_responses_ = false;
  AnsweredPsns answered_;
  std::map<Index, Packet> packets_;
  std::map<Index, Acked> cumulative_;  // the latest steps of cack_psn
  std::optional<Index> window_end_;    // the furthest that any ACK has allowed
  std::uint32_t window_pkts_ = 0;
  std::vector<wire::Pds> latest_acks_;
  MarkCounts marks_;
  std::vector<Suspicion> unsent_;
  std::vector<Suspicion> overruns_;
};

}  // namespace uenic::testbench
