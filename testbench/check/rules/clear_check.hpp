#pragma once

#include <cstdint>
#include <optional>

#include "testbench/check/judge.hpp"
#include "testbench/check/rules/answered_psns.hpp"

namespace uenic::testbench {

/// The rules for `clear_psn`, on a direction in which the host sends.
class ClearCheck {
 public:
  /// `sees_all`: no frame is missing from the capture.
  ClearCheck(const Judge& judge, bool sees_all) : judge_(judge), sees_all_(sees_all) {}

  /// A request or a control packet. By `heard_ns` the host had acted on every ACK that had passed.
  void send(const Sighting& packet, std::int64_t heard_ns);
  /// An ACK of the peer's. The host need not act on one that is not `sound`.
  void ack(const Sighting& ack, bool sound);
  /// The peer's control packet that asks for a clear.
  void ask(const Sighting& packet);
  /// The connection is closing or has failed, which clears everything.
  void end() { has_ended_ = true; }

  /// Since when the host has been able to send a clear that was asked for, and has not.
  [[nodiscard]] std::optional<std::int64_t> due_since_ns() const;
  /// Reports that clear, at `now_ns`.
  void give_up(std::int64_t now_ns);

 private:
  struct Request {
    wire::Psn psn;
    Finding source;  // the frame that asked
    std::optional<std::int64_t> due_ns;
    unsigned chances = 0;  // new packets since, which could have cleared it
  };
  /// A fault, unless the capture missed the ACK of `psn`.
  struct Doubt {
    wire::Psn psn;
    Finding finding;
  };

  void check_early(const Sighting& packet, wire::Psn clear_psn);
  void check_due(const Sighting& packet, wire::Psn clear_psn, std::int64_t heard_ns);
  void request(const Sighting& by, wire::Psn psn);
  void confirm_doubt(wire::Psn unanswered);

  Judge judge_;
  bool sees_all_;
  bool has_responses_ = false;  // without any, nothing is kept and a clear means nothing
  bool has_sent_new_ = false;
  bool has_ended_ = false;
  AnsweredPsns heard_;    // all that the host may take as answered
  AnsweredPsns settled_;  // all that it must
  std::optional<wire::Psn> cleared_;
  std::optional<Request> request_;
  std::optional<Doubt> doubt_;
};

}  // namespace uenic::testbench
