#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "tlm/wire/packet.hpp"

namespace uenic::wire {

/// The least IP payload that a trimming switch keeps.
inline constexpr std::size_t kMinTrimmedBytes = 24;

/// An Ethernet frame without FCS or padding to 60 bytes. It has an SES header if `pds.next_hdr`
/// names one of the three of Ses. A value too wide for its field loses its upper bits.
/// Throws std::invalid_argument for what no frame can hold: an unassigned or encrypted type, mixed
/// IP versions, more than two tags, an impossible `ip.option_bytes`, or too long a payload.
std::vector<std::uint8_t> build_frame(const Packet& packet,
                                      std::span<const std::uint8_t> payload = {},
                                      const WireConfig& config = {});

/// What build_frame() puts between the IP headers and the payload.
std::size_t transport_header_bytes(const Packet& packet);

/// An NPM report in UDP, behind the Ethernet and IP headers of `packet`.
std::vector<std::uint8_t> build_npm_frame(const Packet& packet,
                                          std::span<const std::uint8_t> report,
                                          const WireConfig& config = {});

/// Does what a trimming switch does: keeps `keep_bytes` after the IP headers, and rewrites DSCP,
/// IP length and IPv4 checksum. ECN and the UDP length stay.
/// Throws std::invalid_argument unless `frame` holds a whole IP packet.
void trim_frame(std::vector<std::uint8_t>& frame, std::uint8_t dscp,
                std::size_t keep_bytes = kMinTrimmedBytes);

}  // namespace uenic::wire
