#pragma once

#include <cstdint>
#include <optional>
#include <set>

#include "testbench/stress/random/random_sender.hpp"
#include "testbench/stress/random/weather.hpp"
#include "tlm/wire/packet.hpp"

namespace uenic::testbench {

/// What a peer sees of a packet from the NIC.
struct Arrival {
  model::Errand errand = model::Errand::kNone;
  wire::Psn psn = 0;
  wire::Psn clear_psn = 0;
  bool retx = false;
  std::uint32_t timestamp = 0;
  std::uint16_t probe_opaque = 0;
};

/// The far end of one connection: a receiver that answers every packet, in any form that the
/// protocol allows and now and then in one that it does not.
class RandomPeer {
 public:
  RandomPeer(const Identity& identity, wire::Psn start, std::uint32_t window_pkts, Random& random);

  /// The PDS and SES headers of its answer; a clear has none.
  std::optional<wire::Packet> answer(const Arrival& arrival, const Weather& weather,
                                     Random& random);

  /// The sender will not resend what a false ACK covered, so the receiver must let it go too.
  void assume_received_before(wire::Psn psn);

  [[nodiscard]] const Identity& identity() const { return identity_; }
  RandomSender& return_direction() { return return_direction_; }

 private:
  void receive(wire::Psn psn);
  [[nodiscard]] wire::Psn shown_cack_psn() const;
  void fill_nack(wire::Pds& nack, const Arrival& arrival, const Weather& weather,
                 Random& random) const;
  void fill_ack(wire::Pds& ack, const Arrival& arrival, const Weather& weather, Random& random);
  void fill_response(wire::Packet& ack, wire::Psn psn, const Weather& weather,
                     Random& random) const;
  void fill_sack(wire::Pds& ack, wire::Psn psn, Random& random) const;

  Identity identity_;
  RandomSender return_direction_;
  bool passes_kept_;  // its cack_psn does not wait for a clear, as SUET's does not
  wire::Psn cack_psn_;
  std::uint32_t total_units_ = 0xFFFF00;  // soon wraps
  std::set<wire::Psn> beyond_;
  std::set<wire::Psn> kept_;
};

}  // namespace uenic::testbench
