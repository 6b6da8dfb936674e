#include "tlm/wire/checksum.hpp"

#include <boost/crc.hpp>

#include "tlm/wire/fields.hpp"

namespace uenic::wire {

std::uint32_t crc32c(std::span<const std::uint8_t> bytes) {
  return trailer_of(bytes, std::nullopt);
}

std::uint32_t trailer_of(std::span<const std::uint8_t> covered,
                         std::optional<std::size_t> udp_checksum_at) {
  boost::crc_optimal<32, 0x1EDC6F41, 0xFFFFFFFF, 0xFFFFFFFF, true, true> crc;
  if (udp_checksum_at) {
    crc.process_bytes(covered.data(), *udp_checksum_at);
    crc.process_byte(0);
    crc.process_byte(0);
    covered = covered.subspan(*udp_checksum_at + 2);
  }
  crc.process_bytes(covered.data(), covered.size());
  return static_cast<std::uint32_t>(crc.checksum());
}

std::uint16_t ipv4_checksum(std::span<const std::uint8_t> header) {
  std::uint32_t sum = 0;
  for (std::size_t at = 0; at < header.size(); at += 2) sum += load16(header, at);
  while (sum > 0xFFFF) sum = (sum & 0xFFFF) + (sum >> 16);
  return static_cast<std::uint16_t>(~sum);
}

}  // namespace uenic::wire
