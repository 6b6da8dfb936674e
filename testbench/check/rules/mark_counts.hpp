#pragma once

#include <optional>
#include <string>
#include <vector>

#include "testbench/check/sighting.hpp"

namespace uenic::testbench {

/// Holds the extension's `ce_count` and `pkt_count` against the packets that reached a receiver.
/// The receiver may refuse a packet and a capture may show one twice, so the counts need only fit
/// some choice among the arrivals since the last ACK.
class MarkCounts {
 public:
  /// `from_start`: nothing arrived before the first call.
  explicit MarkCounts(bool from_start) : in_step_(from_start) {}

  void arrive(const Sighting& packet);
  /// Takes an ACK that names a packet, and says what is wrong with its counts.
  std::optional<std::string> answer(const wire::Pds& ack);

 private:
  struct Arrival {
    wire::Psn psn;
    bool is_data;
    bool marked;
  };

  std::vector<Arrival> unanswered_;
  bool in_step_;  // unanswered_ holds all that the next ACK counts
};

}  // namespace uenic::testbench
