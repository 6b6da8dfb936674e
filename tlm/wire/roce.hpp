#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "tlm/wire/descriptor.hpp"
#include "tlm/wire/ip_layer.hpp"

// RoCEv2: InfiniBand's transport headers in UDP.
namespace uenic::wire {

inline constexpr std::uint16_t kRoceUdpPort = 4791;
inline constexpr std::size_t kBthBytes = 12;
inline constexpr std::size_t kIcrcBytes = 4;
/// The reserved bytes that a CNP carries.
inline constexpr std::uint32_t kCnpBytes = 16;
inline constexpr std::uint32_t kRocePsnMask = 0xFF'FFFF;

// Values of Bth::opcode on a reliable connection.
inline constexpr std::uint8_t kRoceSendFirst = 0x00;
inline constexpr std::uint8_t kRoceSendMiddle = 0x01;
inline constexpr std::uint8_t kRoceSendLast = 0x02;
inline constexpr std::uint8_t kRoceSendOnly = 0x04;
inline constexpr std::uint8_t kRoceWriteFirst = 0x06;
inline constexpr std::uint8_t kRoceWriteMiddle = 0x07;
inline constexpr std::uint8_t kRoceWriteLast = 0x08;
inline constexpr std::uint8_t kRoceWriteOnly = 0x0A;
inline constexpr std::uint8_t kRoceReadRequest = 0x0C;
inline constexpr std::uint8_t kRoceReadDataFirst = 0x0D;
inline constexpr std::uint8_t kRoceReadDataMiddle = 0x0E;
inline constexpr std::uint8_t kRoceReadDataLast = 0x0F;
inline constexpr std::uint8_t kRoceReadDataOnly = 0x10;
inline constexpr std::uint8_t kRoceAcknowledge = 0x11;
inline constexpr std::uint8_t kRoceCnp = 0x81;

// Values of Aeth::syndrome.
inline constexpr std::uint8_t kSyndromeAck = 0x1F;  ///< with no count of credits
inline constexpr std::uint8_t kSyndromeSequenceError = 0x60;
inline constexpr std::uint8_t kSyndromeInvalidRequest = 0x61;
inline constexpr std::uint8_t kSyndromeAccessError = 0x62;

/// The base transport header.
struct Bth {
  std::uint8_t opcode = 0;
  std::uint32_t dest_qp = 0;
  std::uint32_t psn = 0;
  bool ack_request = false;
  bool solicited = false;
  bool migrated = false;
  bool becn = false;
  std::uint8_t pad_bytes = 0;
  std::uint16_t partition_key = 0xFFFF;
};

/// Where a WRITE or READ goes.
struct Reth {
  std::uint64_t address = 0;
  std::uint32_t key = 0;
  std::uint32_t length = 0;  ///< of the whole message
};

struct Aeth {
  std::uint8_t syndrome = kSyndromeAck;
  std::uint32_t msn = 0;  ///< messages that the responder has finished
};

/// Of a datagram.
struct Deth {
  std::uint32_t queue_key = 0;
  std::uint32_t source_qp = 0;
};

/// Of a FLUSH.
struct Feth {
  std::uint8_t selectivity = 0;
  std::uint8_t placement = 0;
};

struct AtomicEth {
  std::uint64_t address = 0;
  std::uint32_t key = 0;
  std::uint64_t swap_or_add = 0;
  std::uint64_t compare = 0;
};

/// Each is there if the opcode calls for it. This project's NIC uses `reth` and `aeth` alone.
struct RoceHeaders {
  Bth bth;
  std::optional<Reth> reth;
  std::optional<Aeth> aeth;
  std::optional<std::uint32_t> ee_context;  ///< RDETH
  std::optional<Deth> deth;
  std::optional<std::uint32_t> xrc_srq;  ///< XRCETH
  std::optional<Feth> feth;
  std::optional<AtomicEth> atomic;
  std::optional<std::uint64_t> original_data;    ///< AtomicAckETH
  std::optional<std::uint32_t> immediate;        ///< ImmDt
  std::optional<std::uint32_t> invalidated_key;  ///< IETH
};

/// The BTH, and the headers that follow it with this opcode.
std::size_t roce_header_bytes(std::uint8_t opcode);

/// How many packets the 24-bit PSN `a` is later than `b`; negative if it is earlier.
constexpr std::int32_t roce_psn_distance(std::uint32_t a, std::uint32_t b) {
  return static_cast<std::int32_t>((a - b) << 8) >> 8;
}

/// `bytes` hold at least the BTH. A further header that they cut short is left out.
RoceHeaders read_roce(std::span<const std::uint8_t> bytes);

/// Of a frame that holds all of `ip`, with a BTH and room for the ICRC.
std::uint32_t icrc_of(std::span<const std::uint8_t> frame, const IpLayout& ip);
/// Whether such a frame ends in it.
bool has_right_icrc(std::span<const std::uint8_t> frame, const IpLayout& ip);

/// For the opcodes that are named above. Makes a RoCEv2 frame of a descriptor that has its Ethernet
/// and IP headers, and sets the pad count. Its `payload` is then the start of the UDP payload: the
/// headers, to which the caller may append the data. What is left out is zeros.
void put_roce(Descriptor& frame, RoceHeaders headers, std::uint32_t data_bytes);

struct RoceData {
  std::uint32_t bytes;
  std::span<const std::uint8_t> content;  ///< empty if the sender appended none
};
/// These three take a frame that put_roce() made.
RoceData roce_data(const Descriptor& frame, const Bth& bth);
inline std::uint8_t roce_opcode(const Descriptor& frame) { return frame.payload.front(); }
std::vector<std::uint8_t> build_roce_frame(const Descriptor& frame);

}  // namespace uenic::wire
