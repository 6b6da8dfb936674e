#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "tlm/wire/psn.hpp"

namespace uenic::wire {

/// The first five bits of a packet delivery sublayer (PDS) header. 0 and 15 to 31 are unassigned.
enum class PdsType : std::uint8_t {
  kEncrypted = 1,
  kRudRequest = 2,
  kRodRequest = 3,
  kRudiRequest = 4,
  kRudiResponse = 5,
  kUudRequest = 6,
  kAck = 7,
  kAckCc = 8,
  kAckCcx = 9,
  kNack = 10,
  kControl = 11,
  kNackCcx = 12,
  kRudCcRequest = 13,
  kRodCcRequest = 14,
};

// Bits of Pds::flags. Packet types give the same bit different meanings.
inline constexpr std::uint8_t kFlagMarked = 0x20;        ///< M: ACK, NACK, RUDI response
inline constexpr std::uint8_t kFlagOrdered = 0x20;       ///< ISROD: control
inline constexpr std::uint8_t kFlagRetx = 0x10;          ///< every type but UUD
inline constexpr std::uint8_t kFlagAckRequest = 0x08;    ///< AR: request, control
inline constexpr std::uint8_t kFlagProbe = 0x08;         ///< P: ACK
inline constexpr std::uint8_t kFlagNackRudi = 0x08;      ///< NT: NACK
inline constexpr std::uint8_t kFlagSyn = 0x04;           ///< request, control
inline constexpr std::uint8_t kFlagRequestClose = 0x04;  ///< REQ = 2: ACK
inline constexpr std::uint8_t kFlagRequestClear = 0x02;  ///< REQ = 1: ACK

/// An ACK with this service time gives no RTT sample.
inline constexpr std::uint16_t kServiceTimeTooLong = 0xFFFF;

// Values of Pds::next_hdr in a control packet.
inline constexpr std::uint8_t kCtlNoOp = 0;
inline constexpr std::uint8_t kCtlAckRequest = 1;
inline constexpr std::uint8_t kCtlClear = 2;
inline constexpr std::uint8_t kCtlClearRequest = 3;
inline constexpr std::uint8_t kCtlClose = 4;
inline constexpr std::uint8_t kCtlCloseRequest = 5;
inline constexpr std::uint8_t kCtlProbe = 6;
inline constexpr std::uint8_t kCtlCredit = 7;
inline constexpr std::uint8_t kCtlCreditRequest = 8;
inline constexpr std::uint8_t kCtlNegotiation = 9;

// Values of Pds::cc_type.
inline constexpr std::uint8_t kCcTypeNscc = 0;
inline constexpr std::uint8_t kCcTypeCredit = 1;
inline constexpr std::uint8_t kCcxTypeExtension = 14;  ///< private use: CE-count and RTT-echo
inline constexpr std::uint8_t kExtensionVersion = 1;

inline constexpr unsigned kCreditBits = 24;
inline constexpr std::uint32_t kCreditMask = (1U << kCreditBits) - 1;
/// A request's `req_cc_state`, or the payload of a request for credit.
constexpr std::uint32_t credit_target_word(std::uint8_t ccc_id, std::uint32_t target) {
  return std::uint32_t{ccc_id} << kCreditBits | (target & kCreditMask);
}
constexpr std::uint32_t grant_payload(std::uint32_t credit) { return credit << (32 - kCreditBits); }

/// Any PDS header, each field as on the wire. A field that `type` lacks is read as 0 and is not
/// written.
struct Pds {
  PdsType type{};
  std::uint8_t next_hdr = 0;  ///< ctl_type in a control packet
  std::uint8_t flags = 0;

  // Requests, ACKs, NACKs and control packets.
  std::uint16_t spdcid = 0;
  std::uint16_t dpdcid = 0;  ///< absent with SYN

  // Requests and control packets.
  Psn psn = 0;
  std::uint8_t pdc_info = 0;          ///< with SYN
  std::uint16_t psn_offset = 0;       ///< with SYN
  std::int16_t clear_psn_offset = 0;  ///< requests
  std::uint32_t req_cc_state = 0;     ///< CC requests; the extension's tx_timestamp in ns
  std::uint16_t probe_opaque = 0;     ///< control packets
  std::uint32_t payload = 0;          ///< control packets and NACKs

  // RUDI.
  std::uint32_t pkt_id = 0;

  // Every ACK.
  std::int16_t ack_psn_offset = 0;  ///< in a probe ACK, the bits of the probe's probe_opaque
  Psn cack_psn = 0;

  // ACK_CC and ACK_CCX.
  std::uint8_t cc_type = 0;  ///< ccx_type in an ACK_CCX, nccx_type in a NACK_CCX
  std::uint8_t mpr = 0;
  std::int16_t sack_psn_offset = 0;
  std::uint64_t sack_bitmap = 0;
  // Bytes 24 to 31 in NSCC's layout, whatever cc_type says: see has_nscc_state() and credit().
  std::uint16_t service_time = 0;
  bool restore_cwnd = false;
  std::uint8_t rcv_cwnd_pend = 0;
  std::uint32_t rcvd_bytes = 0;
  std::uint16_t ooo_count = 0;

  // ACK_CCX: bytes 32 to 39 in the extension's layout, whatever cc_type says: see has_extension().
  std::uint8_t ext_version = 0;
  bool echo_valid = false;
  std::uint8_t ce_count = 0;
  std::uint8_t pkt_count = 0;
  std::uint32_t rtt_echo = 0;

  // NACK and NACK_CCX.
  std::uint8_t nack_code = 0;
  std::uint8_t vendor_code = 0;
  Psn nack_psn = 0;

  [[nodiscard]] constexpr bool is_cc_request() const {
    return type == PdsType::kRudCcRequest || type == PdsType::kRodCcRequest;
  }
  /// A reliable request on a connection: it takes a PSN. RUDI and UUD requests do not.
  [[nodiscard]] constexpr bool is_request() const {
    return type == PdsType::kRudRequest || type == PdsType::kRodRequest || is_cc_request();
  }
  [[nodiscard]] constexpr bool is_rudi() const {
    return type == PdsType::kRudiRequest || type == PdsType::kRudiResponse;
  }
  [[nodiscard]] constexpr bool is_control() const { return type == PdsType::kControl; }
  [[nodiscard]] constexpr bool is_control(std::uint8_t ctl_type) const {
    return is_control() && next_hdr == ctl_type;
  }
  [[nodiscard]] constexpr bool takes_psn() const {
    return is_request() || is_control(kCtlNoOp) || is_control(kCtlClose) ||
           is_control(kCtlCloseRequest) || is_control(kCtlNegotiation);
  }
  [[nodiscard]] constexpr bool is_ack() const { return type == PdsType::kAck || has_sack(); }
  [[nodiscard]] constexpr bool is_nack() const {
    return type == PdsType::kNack || type == PdsType::kNackCcx;
  }
  [[nodiscard]] constexpr bool has_sack() const {
    return type == PdsType::kAckCc || type == PdsType::kAckCcx;
  }
  [[nodiscard]] constexpr bool has_extension() const {
    return type == PdsType::kAckCcx && cc_type == kCcxTypeExtension &&
           ext_version == kExtensionVersion;
  }
  [[nodiscard]] constexpr bool has_nscc_state() const {
    return (type == PdsType::kAckCc && cc_type == kCcTypeNscc) || has_extension();
  }
  [[nodiscard]] constexpr bool has_credit_state() const {
    return type == PdsType::kAckCc && cc_type == kCcTypeCredit;
  }
  [[nodiscard]] constexpr bool has_c_flag() const {
    return is_ack() || is_nack() || type == PdsType::kRudiResponse;
  }

  // Each flag is false in a type that lacks it.
  [[nodiscard]] constexpr bool c_flag() const { return has_c_flag() && flag(kFlagMarked); }
  [[nodiscard]] constexpr bool retx() const {
    return type != PdsType::kUudRequest && flag(kFlagRetx);
  }
  [[nodiscard]] constexpr bool ack_request() const {
    return (is_request() || is_control()) && flag(kFlagAckRequest);
  }
  [[nodiscard]] constexpr bool syn() const {
    return (is_request() || is_control()) && flag(kFlagSyn);
  }
  [[nodiscard]] constexpr bool is_ordered() const {
    return type == PdsType::kRodRequest || type == PdsType::kRodCcRequest ||
           (is_control() && flag(kFlagOrdered));
  }
  [[nodiscard]] constexpr bool probe() const { return is_ack() && flag(kFlagProbe); }
  [[nodiscard]] constexpr bool asks_clear() const { return asks(kFlagRequestClear); }
  [[nodiscard]] constexpr bool asks_close() const { return asks(kFlagRequestClose); }
  [[nodiscard]] constexpr bool nacks_rudi() const { return is_nack() && flag(kFlagNackRudi); }

  [[nodiscard]] constexpr Psn start_psn() const { return psn - psn_offset; }
  [[nodiscard]] constexpr Psn clear_psn() const { return psn_add(psn, clear_psn_offset); }
  [[nodiscard]] constexpr Psn ack_psn() const { return psn_add(cack_psn, ack_psn_offset); }
  [[nodiscard]] constexpr Psn sack_base() const { return psn_add(cack_psn, sack_psn_offset); }

  /// Of an ACK request.
  [[nodiscard]] constexpr std::uint16_t queried_message_id() const { return payload & 0xFFFFU; }

  // Receiver credit. A request, or a request for credit, has the first two. An ACK or a grant has
  // the third.
  [[nodiscard]] constexpr std::uint32_t ccc_id() const { return target_word() >> kCreditBits; }
  [[nodiscard]] constexpr std::uint32_t credit_target() const {
    return target_word() & kCreditMask;
  }
  [[nodiscard]] constexpr std::uint32_t credit() const {
    if (is_control()) return payload >> (32 - kCreditBits);
    return std::uint32_t{service_time} << 8 | (restore_cwnd ? 0x80U : 0U) | rcv_cwnd_pend;
  }

  friend bool operator==(const Pds&, const Pds&) = default;

 private:
  [[nodiscard]] constexpr std::uint32_t target_word() const {
    return is_control() ? payload : req_cc_state;
  }
  [[nodiscard]] constexpr bool flag(std::uint8_t mask) const { return (flags & mask) != 0; }
  [[nodiscard]] constexpr bool asks(std::uint8_t request) const {
    return is_ack() && (flags & (kFlagRequestClose | kFlagRequestClear)) == request;
  }
};

inline constexpr std::size_t kPdsPrologueBytes = 2;

/// The type that a header's first byte announces.
constexpr PdsType pds_type_of(std::uint8_t first_byte) {
  return static_cast<PdsType>(first_byte >> 3);
}

/// The header's length; 0 for the encryption header and for unassigned types.
std::size_t pds_header_bytes(PdsType type);

/// `header` holds at least pds_header_bytes() of a type for which that is not 0.
Pds read_pds(std::span<const std::uint8_t> header);

/// `header` is zeroed and holds pds_header_bytes(), which is not 0.
void write_pds(const Pds& pds, std::span<std::uint8_t> header);

}  // namespace uenic::wire
