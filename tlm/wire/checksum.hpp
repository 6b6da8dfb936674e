#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace uenic::wire {

inline constexpr std::size_t kCrcBytes = 4;

/// The CRC of UET's optional trailer.
std::uint32_t crc32c(std::span<const std::uint8_t> bytes);

/// The same for a packet's bytes from its source address on. A UDP checksum, which lies at
/// `udp_checksum_at` among them, counts as 0.
std::uint32_t trailer_of(std::span<const std::uint8_t> covered,
                         std::optional<std::size_t> udp_checksum_at);

/// The checksum for an IPv4 header whose checksum field is 0; or 0, for one whose field is right.
std::uint16_t ipv4_checksum(std::span<const std::uint8_t> header);

}  // namespace uenic::wire
