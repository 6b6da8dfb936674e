#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "testbench/check/judge.hpp"

namespace uenic::testbench {

/// The rules for the close of one direction, at either of its ends.
class CloseCheck {
 public:
  /// The host may take `patience_ns` to answer a close.
  CloseCheck(const Judge& judge, std::int64_t patience_ns)
      : judge_(judge), patience_ns_(patience_ns) {}

  /// At the sender: a packet that takes a PSN.
  void send(const Sighting& packet);
  /// At the receiver: a request or a control packet, and the host's ACKs and NACKs.
  void arrive(const Sighting& packet);
  void reply(const Sighting& reply);

 private:
  struct Close {
    wire::Psn psn;
    std::uint64_t frame;
    std::int64_t time_ns;
    bool is_answered = false;
    bool is_acknowledged = false;
  };
  /// A packet that arrived when the connection was closed.
  struct Latecomer {
    wire::Psn psn;
    bool names_id;  // it is whole and has no SYN, so only its id can be at fault
  };

  void check_late_reply(const Sighting& reply, const Close& close, wire::Psn psn);

  Judge judge_;
  std::int64_t patience_ns_;
  std::optional<wire::Psn> cack_psn_;
  bool has_responses_ = false;
  std::optional<Close> close_;
  std::vector<Latecomer> latecomers_;
};

}  // namespace uenic::testbench
