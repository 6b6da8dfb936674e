#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "testbench/check/judge.hpp"

namespace uenic::testbench {

/// The rules for what the host's ACKs and NACKs say about each packet, on a direction in which it
/// receives. They need every frame that arrived.
class ResponseCheck {
 public:
  /// `from_start`: nothing arrived before `first`.
  ResponseCheck(const Judge& judge, wire::Psn first, bool from_start)
      : judge_(judge),
        highest_(first),
        start_(from_start ? std::optional(highest_) : std::nullopt) {}

  /// A request or a control packet.
  void arrive(const Sighting& packet);
  void reply(const Sighting& reply);

 private:
  /// A PSN that does not wrap.
  using Index = std::int64_t;

  struct Kept {
    std::uint64_t frame;
    wire::Ses response;
  };
  struct Arrival {
    std::optional<std::uint16_t> message_id;
    std::optional<std::uint32_t> job_id;
    std::optional<Kept> kept;
    bool is_whole = false;
    bool is_control = false;
    bool is_read = false;
    bool is_queried = false;    // by a control packet, whose answer can make up a response
    bool is_ambiguous = false;  // its copies differ
  };

  [[nodiscard]] Index index_of(wire::Psn psn) const;
  void note_packet(const Sighting& packet, Arrival& arrival);
  void clear(Index through);
  void check_bare(const Sighting& ack);
  bool check_echo(const Sighting& ack, const Arrival& request);
  void check_kept(const Sighting& ack, Index index, Arrival& request);
  void check_expected(const Sighting& nack);

  Judge judge_;
  Index highest_;
  std::optional<Index> start_;
  std::optional<Index> cleared_;
  std::optional<Index> accepted_;  // the host has said that it has all up to here
  bool is_ordered_ = false;
  bool has_responses_ = false;
  std::map<Index, Arrival> arrivals_;
};

}  // namespace uenic::testbench
