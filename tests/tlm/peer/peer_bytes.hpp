// The bytes of Ultra Ethernet as the consortium's reference provider sends them by default: IPv4
// protocol 253, an entropy header and a CRC trailer. Nothing here may come from the model.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace uenic::peer {

using Bytes = std::vector<std::uint8_t>;

inline constexpr std::uint32_t kNicIp = 0x0A000001;
inline constexpr std::uint32_t kPeerIp = 0x0A000002;
inline constexpr std::uint32_t kStrangerIp = 0x0A000009;
inline constexpr std::uint32_t kMtu = 1024;
inline constexpr std::size_t kIpAt = 14;
inline constexpr std::size_t kPdsAt = 38;

// Plain enumerations, as each stands for the number in its field.
enum Type { kRud = 2, kRod = 3, kAck = 7, kAckCc, kAckCcx, kNack, kControl, kRudCc = 13, kRodCc };
enum Next { kNoHeader, kSmallHeader, kRequestHeader = 3, kResponseHeader, kDataHeader };
enum Control {
  kNop,
  kQuery,
  kClear,
  kClearRequest,
  kClose,
  kCloseRequest,
  kProbe,
  kCredit,
  kCreditRequest,
  kNegotiation,
};
enum Opcode { kNoOp, kWrite, kRead, kSend = 5, kTaggedSend = 9, kAbort = 15 };
enum ResponseOpcode { kDefault, kResponse, kWithData, kNoneYet };

// The flags of requests and control packets, of ACKs, and of SES requests.
inline constexpr std::uint32_t kSyn = 0x04, kAr = 0x08, kRetx = 0x10, kIsRod = 0x20;
inline constexpr std::uint32_t kAsksClear = 0x02, kAsksClose = 0x04, kOfProbe = 0x08;
inline constexpr std::uint32_t kSom = 0x01, kEom = 0x02, kHd = 0x04, kRel = 0x08, kIe = 0x10,
                               kDc = 0x20;

/// The fields of all three SES headers. Each is wider than on the wire, to spare the tests casts.
struct Ses {
  std::uint32_t opcode = 0;  ///< with a response's list in bits 7:6
  std::uint32_t id = 0;
  std::uint32_t length = 0;  ///< request_length or modified_length
  std::uint32_t code = 0;
  std::uint64_t key = 0;
  std::uint64_t buffer_offset = 0;
  std::uint32_t flags = kRel;
  std::uint32_t generation = 0;
  std::uint32_t job = 1;
  std::uint32_t process = 0;
  std::uint32_t index = 15;
  std::uint64_t header_data = 0;
  std::uint32_t payload_length = 0;
  std::uint32_t message_offset = 0;
  std::uint32_t read_id = 0;
};

struct Packet {
  std::uint32_t type = 0;
  std::uint32_t next = 0;  ///< or the type of a control packet
  std::uint32_t flags = 0;
  std::uint32_t half = 0;  ///< bytes 2-3: an offset, probe_opaque, or the two codes of a NACK
  std::uint32_t psn = 0;   ///< or cack_psn
  std::uint32_t spdcid = 0;
  std::uint32_t dpdcid = 0;  ///< or psn_offset
  std::uint32_t word = 0;    ///< bytes 12-15, in all but plain requests and plain ACKs
  std::uint64_t sack = 0;
  std::uint64_t cc_state = 0;
  Ses ses;
  Bytes data;
  std::uint32_t address = kPeerIp;  ///< of the end that is not the NIC
  std::uint32_t dscp = 0;
  std::uint32_t entropy = 0x4242;

  [[nodiscard]] bool is_ack() const { return type >= kAck && type <= kAckCcx; }
  [[nodiscard]] bool is_request() const { return type <= kRod || type >= kRudCc; }
  [[nodiscard]] bool has_syn() const {
    return (is_request() || type == kControl) && (flags & kSyn) != 0;
  }
};

std::uint32_t crc32c(std::span<const std::uint8_t> bytes);
/// To the NIC, padded to Ethernet's least length.
Bytes encode(const Packet& packet);
/// Sets the frame's IPv4 length, and mends its checksum.
void set_ip_length(Bytes& frame, std::size_t length);
/// Of a frame from the NIC. Throws std::runtime_error for one that the reference would drop.
Packet decode(const Bytes& frame);

}  // namespace uenic::peer
