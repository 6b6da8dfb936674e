#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace uenic::testbench {

/// A frame that breaks a rule of the protocol.
struct Finding {
  std::uint64_t frame = 0;
  std::string_view rule;
  std::string connection;  ///< "10.0.0.1 > 10.0.0.2 pdc 7", in the direction of the data
  std::string text;
};

using FindingSink = std::function<void(const Finding&)>;
/// How many frames each rule was held against.
using RuleCounts = std::map<std::string_view, std::uint64_t>;

namespace rule {
inline constexpr std::string_view kAckNeverSent = "ack_never_sent";
inline constexpr std::string_view kWindowOverrun = "window_overrun";
inline constexpr std::string_view kResendOfAcked = "resend_of_acked";
inline constexpr std::string_view kResendWithoutRetx = "resend_without_retx";
inline constexpr std::string_view kAckNotReceived = "ack_not_received";
inline constexpr std::string_view kWrongSackBit = "wrong_sack_bit";
inline constexpr std::string_view kWrongCFlag = "wrong_c_flag";
inline constexpr std::string_view kWrongCeCount = "wrong_ce_count";
inline constexpr std::string_view kBadLength = "bad_length";
inline constexpr std::string_view kBadChecksum = "bad_checksum";
inline constexpr std::string_view kWrongId = "wrong_id";
inline constexpr std::string_view kControlFormat = "control_format";
inline constexpr std::string_view kReturnDirection = "return_direction";
inline constexpr std::string_view kEarlyClear = "early_clear";
inline constexpr std::string_view kMissingClear = "missing_clear";
inline constexpr std::string_view kUseAfterClose = "use_after_close";
inline constexpr std::string_view kWrongResponse = "wrong_response";
inline constexpr std::string_view kResponseToControl = "response_to_control";
inline constexpr std::string_view kResponseChanged = "response_changed";
inline constexpr std::string_view kCloseUnanswered = "close_unanswered";
inline constexpr std::string_view kWrongNackPayload = "wrong_nack_payload";
inline constexpr std::string_view kDamagedAnswered = "damaged_answered";

inline constexpr std::array kOfAnyHost{kBadLength,     kBadChecksum,   kAckNeverSent,
                                       kWindowOverrun, kResendOfAcked, kResendWithoutRetx,
                                       kWrongId,       kControlFormat, kReturnDirection,
                                       kEarlyClear,    kMissingClear,  kUseAfterClose};
inline constexpr std::array kOfReceiver{
    kAckNotReceived,    kWrongSackBit,    kWrongCFlag,      kWrongCeCount,     kWrongResponse,
    kResponseToControl, kResponseChanged, kCloseUnanswered, kWrongNackPayload, kDamagedAnswered};
}  // namespace rule

}  // namespace uenic::testbench
