#pragma once

#include <span>

#include "testbench/rtl/input_ports.hpp"
#include "testbench/stress/random.hpp"
#include "tlm/wire/pds.hpp"

namespace uenic::bench {

/// Plain UDP over IPv4, which is the shortest.
OwnedFrame plain_frame(const wire::Pds& pds);

/// Random addresses, VLAN tags, IP version, options and encapsulation.
wire::Packet random_shape(Random& random);

/// With a random payload, and IPv6 options as a chain of extension headers.
OwnedFrame dressed_frame(const wire::Packet& packet, Random& random);
/// The same in a random shape.
OwnedFrame dressed_frame(const wire::Pds& pds, Random& random);

/// An NPM report about some of `pdcids`, from one of a few switches; `seq` mostly rises.
OwnedFrame random_report(std::span<const std::uint16_t> pdcids, std::uint16_t seq, Random& random);

/// Any type, with random fields.
wire::Pds random_pds(Random& random);

/// Changes a header byte, cuts or extends the frame, or flags its FCS.
void damage(OwnedFrame& frame, Random& random);

/// Of any type and shape; most are cut short, or have a wrong length or a wrong bit in a header.
OwnedFrame stray_frame(Random& random);

}  // namespace uenic::bench
