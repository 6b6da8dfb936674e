#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "tlm/wire/descriptor.hpp"
#include "tlm/wire/roce.hpp"

namespace uenic::wire {

/// What a frame is. All but kNotUet and kRoce are UET by their port or protocol number.
enum class FrameStatus : std::uint8_t {
  kNotUet,
  kRoce,         ///< RoCEv2 with a whole base transport header
  kOk,           ///< a whole PDS header
  kCutFrame,     ///< malformed: the frame on the wire was shorter than its IP length
  kShortHeader,  ///< malformed: the IP packet ends inside the PDS header
  kBadType,      ///< malformed: an unassigned PDS type
  kTruncated,    ///< the capture's snap length ends inside the PDS header
  kEncrypted,
};

constexpr bool is_uet(FrameStatus status) {
  return status != FrameStatus::kNotUet && status != FrameStatus::kRoce;
}

constexpr bool is_malformed(FrameStatus status) {
  return status == FrameStatus::kCutFrame || status == FrameStatus::kShortHeader ||
         status == FrameStatus::kBadType;
}

/// "not_uet", "roce", "ok", "cut_frame", "short_header", "bad_type", "truncated" or "encrypted".
std::string_view status_name(FrameStatus status);

/// Why a NIC drops a packet that it can read. It tests in this order.
enum class Damage : std::uint8_t {
  kNone,
  kChecksum,  ///< of the IPv4 header
  kLength,    ///< the UDP length is wrong, or the SES header or the CRC trailer has no room
  kCrc,
};

/// How much of ParsedFrame::ses was there to read.
enum class SesExtent : std::uint8_t { kNone, kFirstWord, kWhole };

/// `encapsulation` and `entropy` are filled in for any UET frame; `pds` and the members from
/// `ses_extent` on only with kOk, but for `crc_ok`.
struct ParsedFrame : Packet {
  FrameStatus status = FrameStatus::kNotUet;
  bool has_ip = false;  ///< `ip` is filled in, which it can be with any status
  RoceHeaders roce;     ///< with kRoce
  /// With kNotUet: it goes to the NPM port. `payload` is then its report, or empty if that is cut.
  bool is_npm = false;
  std::uint32_t ip_end = 0;  ///< with `has_ip`: where the packet ends in the frame, by its length

  Damage damage = Damage::kNone;  ///< with kOk, or `is_npm`
  SesExtent ses_extent = SesExtent::kNone;
  bool trimmed = false;  ///< by its DSCP; then it has no SES, payload or CRC
  /// Bytes between the headers and the CRC trailer by the IP length, captured or not. An SES
  /// header other than the three of Ses counts as payload.
  std::uint32_t payload_bytes = 0;
  /// Those of them that were captured, pointing into the frame.
  std::span<const std::uint8_t> payload;
  /// Present if the packet was captured to its end, and WireConfig::crc is on or it is RoCEv2.
  std::optional<bool> crc_ok;
};

/// Parses the `captured` start of an Ethernet frame that was `wire_length` bytes long. Accepts any
/// bytes and does not allocate.
ParsedFrame parse_frame(std::span<const std::uint8_t> captured, std::size_t wire_length,
                        const WireConfig& config = {});

inline ParsedFrame parse_frame(std::span<const std::uint8_t> frame, const WireConfig& config = {}) {
  return parse_frame(frame, frame.size(), config);
}

/// Makes the CRC trailer of a whole frame right, if it is a UET packet that has room for one.
void mend_trailer(std::span<std::uint8_t> frame, const WireConfig& config);

/// Of a whole frame, with its payload; it has no label.
DescriptorPtr descriptor_of(std::span<const std::uint8_t> frame, const WireConfig& config = {});

}  // namespace uenic::wire
