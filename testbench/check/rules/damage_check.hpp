#pragma once

#include <cstdint>
#include <deque>

#include "testbench/check/judge.hpp"

namespace uenic::testbench {

/// Watches for an ACK or a NACK that names a packet which has arrived only damaged.
class DamageCheck {
 public:
  explicit DamageCheck(const Judge& judge) : judge_(judge) {}

  /// Takes each request and control packet that arrives whole.
  void sound(const Sighting& packet);
  /// Takes one that arrives damaged, unless its connection may have had a sound copy before.
  void damaged(const Sighting& packet);
  /// False after a finding.
  bool reply(const Sighting& reply);

 private:
  struct Arrival {
    wire::Psn psn;
    StreamId stream;
    std::uint64_t frame;

    bool operator==(const Arrival& other) const {
      return psn == other.psn && stream == other.stream;
    }
  };

  Judge judge_;
  std::deque<Arrival> sound_;  // the latest, whose replies can still be inside the NIC
  std::deque<Arrival> damaged_;
};

}  // namespace uenic::testbench
