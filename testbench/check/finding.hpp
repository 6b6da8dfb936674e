#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace uenic::bench {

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

inline constexpr std::array kOfAnyHost{kBadLength,     kBadChecksum,   kAckNeverSent,
                                       kWindowOverrun, kResendOfAcked, kResendWithoutRetx};
inline constexpr std::array kOfReceiver{kAckNotReceived, kWrongSackBit, kWrongCFlag, kWrongCeCount};
}  // namespace rule

}  // namespace uenic::bench
