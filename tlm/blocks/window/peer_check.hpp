#pragma once

#include <cstdint>

#include "tlm/wire/psn.hpp"
#include "uenic/model/records.hpp"

namespace uenic::model {

/// The part of sack_bitmap that knows who is at the other end of each sending connection.
class PeerCheck {
 public:
  struct Peer {
    Address address;
    wire::Psn start_psn = 0;
    std::uint16_t pdcid = 0;
    bool has_address = false;
    bool has_pdcid = false;
    bool answers = false;  // the connection is the return direction of one that the peer opened
    bool has_returned = false;
    bool closing = false;
  };

  /// Every register write that names no connection.
  void stage(const Event& write);
  /// Of an event on an open connection.
  [[nodiscard]] static Verdict judge(const Event& event, const Peer& peer);
  /// Of one that was accepted. It fills in its part of the result.
  void apply(const Event& event, Peer& peer, SackResult& result);

 private:
  Address staged_;
  bool is_staged_ = false;  // since the last open
};

}  // namespace uenic::model
