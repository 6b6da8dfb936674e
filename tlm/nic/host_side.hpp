#pragma once

#include <cstdint>

#include "tlm/nic/records.hpp"
#include "tlm/sim/time.hpp"
#include "tlm/wire/descriptor.hpp"

namespace uenic::nic {

struct Commit;
struct Received;

/// What the transport asks of the DMA engine: the RTL's `fetch_*`, `body_*` and `place_*` ports.
/// These defaults are those of a NIC with no host. None may call back into the NIC.
class HostSide {
 public:
  virtual ~HostSide() = default;

  /// Fills in what a packet carries: `pds.next_hdr`, `ses`, the payload and the label. For a
  /// control packet it sets `pds.type` too.
  virtual void fetch(std::uint16_t /*slot*/, wire::Psn /*psn*/, wire::Descriptor& /*packet*/) {}

  /// A packet that has not been taken before.
  virtual Placement place(const wire::Descriptor& /*packet*/, sim::Picos /*time*/) {
    return Placement::kTaken;
  }

  virtual void on_commit(const Commit& /*commit*/) {}
  /// A peer has closed a connection.
  virtual void on_close(const Received& /*received*/) {}
};

}  // namespace uenic::nic
