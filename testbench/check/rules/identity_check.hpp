#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "testbench/check/judge.hpp"

namespace uenic::testbench {

/// Holds each of the host's connection ids to one address and one id of a peer, in both directions.
/// So it also shows an ACK that the host gives to a stranger.
class IdentityCheck {
 public:
  /// `sees_all`: no frame is missing from the capture.
  IdentityCheck(const Judge& judge, bool sees_all, std::size_t max_openers)
      : judge_(judge), sees_all_(sees_all), max_openers_(max_openers) {}

  void arrive(const Sighting& frame);
  /// False after a finding.
  bool leave(const Sighting& frame);

 private:
  using End = std::pair<wire::IpAddress, std::uint16_t>;

  /// What one of the host's ids stands for.
  struct Binding {
    wire::IpAddress peer;
    std::optional<std::uint16_t> peer_id;
    std::optional<wire::Psn> start;                  // if the host opened it
    std::vector<std::uint16_t> offered;              // by the peer, while peer_id is unknown
    std::array<std::optional<wire::Psn>, 2> latest;  // that it sent, and that it acknowledged
    std::optional<End> previous;  // whose last frames can still wait for the line
    bool has_ended = false;
  };
  /// A peer's id from which a SYN has come.
  struct Opener {
    wire::Psn start = 0;
    std::optional<std::uint16_t> own_id;  // that the host has given to this start
  };

  void note_syn(const Sighting& syn);
  void rebind(const Sighting& frame);
  [[nodiscard]] std::string fault_of(const Sighting& frame) const;
  /// Whether the frame goes on from where the binding's connection is, as no new one would.
  [[nodiscard]] bool continues(const Binding& binding, const Sighting& frame) const;

  Judge judge_;
  bool sees_all_;
  std::size_t max_openers_;
  bool has_heard_ = false;
  std::map<std::uint16_t, Binding> bindings_;
  std::map<End, Opener> openers_;
  std::deque<End> opener_order_;
};

}  // namespace uenic::testbench
