#pragma once

#include "testbench/rtl/input_ports.hpp"
#include "testbench/stress/random.hpp"
#include "tlm/wire/pds.hpp"

namespace uenic::bench {

/// Plain UDP over IPv4, which is the shortest.
OwnedFrame plain_frame(const wire::Pds& pds);

/// Under random VLAN tags, IP version, options or chain of extension headers, and encapsulation.
OwnedFrame dressed_frame(const wire::Pds& pds, Random& random);

/// Any type, with random fields.
wire::Pds random_pds(Random& random);

/// Changes a header byte, cuts or extends the frame, or flags its FCS.
void damage(OwnedFrame& frame, Random& random);

}  // namespace uenic::bench
