#pragma once

#include "testbench/stress/random.hpp"
#include "tlm/nic/host_side.hpp"

namespace uenic::bench {

/// Bodies of any length and kind, and now and then a packet that cannot be placed.
class RandomHost : public nic::HostSide {
 public:
  explicit RandomHost(std::uint64_t seed) : random_(seed) {}

  void fetch(std::uint16_t /*slot*/, wire::Psn /*psn*/, wire::Descriptor& packet) override {
    wire::Pds& pds = packet.headers.pds;
    pds.next_hdr = random_.one_of({wire::kNextHdrNone, wire::kNextHdrRequest, wire::kCtlClose});
    if (pds.next_hdr == wire::kCtlClose) {
      pds.type = wire::PdsType::kControl;
      return;
    }
    packet.headers.ses.buffer_offset = random_.any<std::uint64_t>();
    packet.payload_bytes =
        random_.below(random_.chance(0.002) ? 16'384 : random_.one_of({1U, 200U}));
    packet.payload.resize(packet.payload_bytes);
    for (std::uint8_t& byte : packet.payload) byte = random_.any<std::uint8_t>();
  }

  nic::Placement place(const wire::Descriptor& /*packet*/, const nic::Offer& /*offer*/,
                       sim::Picos /*time*/) override {
    if (random_.chance(0.99)) return nic::Placement::kTaken;
    return random_.one_of({nic::Placement::kNotNow, nic::Placement::kNever});
  }

 private:
  Random random_;
};

}  // namespace uenic::bench
