#pragma once

#include <cstdint>

#include "tlm/blocks/receive/ack_generator.hpp"
#include "tlm/sim/time.hpp"
#include "tlm/wire/descriptor.hpp"
#include "uenic/model/records.hpp"

namespace uenic::nic {

struct Commit;

/// The request that an ACK is about to name.
struct Answered {
  std::uint16_t pdcid = 0;  ///< the NIC's own id
  wire::Psn psn = 0;
  std::uint16_t message_id = 0;
  bool repeats = false;  ///< it has been answered before, and its response is not kept
};

constexpr Answered answered_by(const model::Reply& ack) {
  return {ack.spdcid, wire::psn_add(ack.psn, static_cast<std::int16_t>(ack.ack_offset)),
          ack.message_id, ack.repeats};
}

/// What the transport asks of the DMA engine: the RTL's `fetch_*`, `body_*` and `place_*` ports.
/// These defaults are those of a NIC with no host. None may call back into the NIC.
class HostSide {
 public:
  virtual ~HostSide() = default;

  /// Fills in what a packet carries: `pds.next_hdr`, `ses`, the payload and the label. For a
  /// control packet it sets `pds.type` too.
  virtual void fetch(std::uint16_t /*slot*/, wire::Psn /*psn*/, wire::Descriptor& /*packet*/) {}

  /// A packet that has not been taken before.
  virtual model::Placement place(const wire::Descriptor& /*packet*/, const model::Offer& /*offer*/,
                                 sim::Picos /*time*/) {
    return model::Placement::kTaken;
  }

  /// Fills in an ACK's response: `pds.next_hdr`, `ses` and the payload.
  virtual void respond(const Answered& /*request*/, wire::Descriptor& /*ack*/) {}

  virtual void on_commit(const Commit& /*commit*/) {}
  /// The peer has closed the connection that has this id here,
  virtual void on_close(std::uint16_t /*pdcid*/) {}
  /// or asks this NIC to.
  virtual void on_close_request(std::uint16_t /*pdcid*/) {}
};

}  // namespace uenic::nic
