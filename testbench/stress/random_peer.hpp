#pragma once

#include <cstdint>
#include <set>

#include "testbench/stress/weather.hpp"
#include "tlm/wire/pds.hpp"

namespace uenic::bench {

/// The far end of one connection: a receiver that answers every packet, in any form that the
/// protocol allows and now and then in one that it does not.
class RandomPeer {
 public:
  RandomPeer(std::uint16_t pdcid, wire::Psn start) : pdcid_(pdcid), cack_psn_(start - 1) {}

  wire::Pds answer(wire::Psn psn, bool retx, std::uint32_t timestamp, const Weather& weather,
                   Random& random);

  /// The sender will not resend what a false ACK covered, so the receiver must let it go too.
  void assume_received_before(wire::Psn psn);

 private:
  void receive(wire::Psn psn);
  void fill_sack(wire::Pds& ack, wire::Psn psn, Random& random) const;

  std::uint16_t pdcid_;
  wire::Psn cack_psn_;
  std::uint32_t total_units_ = 0xFFFF00;  // soon wraps
  std::set<wire::Psn> beyond_;
};

}  // namespace uenic::bench
