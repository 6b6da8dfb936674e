#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace uenic::wire {

inline constexpr std::size_t kCrcBytes = 4;

/// The CRC of UET's optional trailer.
std::uint32_t crc32c(std::span<const std::uint8_t> bytes);

/// The checksum for an IPv4 header whose checksum field is 0; or 0, for one whose field is right.
std::uint16_t ipv4_checksum(std::span<const std::uint8_t> header);

}  // namespace uenic::wire
