#pragma once

#include <cstdint>

namespace uenic::wire {

inline constexpr std::uint8_t kNackTrimmed = 0x01;
inline constexpr std::uint8_t kNackTrimmedLastHop = 0x02;
inline constexpr std::uint8_t kNackTrimmedAck = 0x03;
inline constexpr std::uint8_t kNackNoConnections = 0x04;
inline constexpr std::uint8_t kNackNoMessages = 0x09;
inline constexpr std::uint8_t kNackOutsideWindow = 0x0B;
inline constexpr std::uint8_t kNackOutOfOrder = 0x0D;
inline constexpr std::uint8_t kNackUnknownConnection = 0x0E;
inline constexpr std::uint8_t kNackMismatch = 0x0F;
inline constexpr std::uint8_t kNackNeverReceived = 0x12;
inline constexpr std::uint8_t kNackDataNotStored = 0x14;
inline constexpr std::uint8_t kNackBadSyn = 0x15;
inline constexpr std::uint8_t kNackWrongMode = 0x16;
inline constexpr std::uint8_t kNackUnexpected = 0x19;

/// What a sender does about a NACK of an outstanding packet.
enum class NackReaction : std::uint8_t {
  kUnknown,  ///< an unassigned code, which changes nothing
  kResend,
  kLater,    ///< resend after a delay
  kRestart,  ///< renumber from the PSN in the NACK's payload and resend everything
  kIgnore,   ///< the packet arrived; its response is not ready yet
  kFail,     ///< the connection cannot go on
};

NackReaction nack_reaction(std::uint8_t nack_code);

}  // namespace uenic::wire
