#include "tlm/wire/nack_code.hpp"

namespace uenic::wire {

NackReaction nack_reaction(std::uint8_t nack_code) {
  // The receiver is out of some resource, from connections (0x04) to "anything else" (0x0A).
  if (nack_code >= 0x04 && nack_code <= 0x0A) return NackReaction::kLater;
  switch (nack_code) {
    case kNackTrimmed:
    case kNackTrimmedLastHop:
    case kNackTrimmedAck:
    case 0x0B:  // PSN outside the window
    case 0x0D:  // out of order on an ordered connection
    case 0x12:  // ACK requested for a PSN that never arrived
    case 0x14:  // ACK requested for a PSN with read data
    case 0x1A:  // the receiver suspects a loss
    case 0xFD:  // experimental: normal
    case 0xFE:  // experimental: error
      return NackReaction::kResend;
    case 0x17:
      return NackReaction::kRestart;
    case 0x18:
      return NackReaction::kIgnore;
    case 0x0E:  // unknown dpdcid
    case 0x0F:  // the header does not fit the connection
    case 0x10:  // closing
    case 0x11:  // closing after an error
    case 0x13:  // the stored response was lost
    case 0x15:  // bad SYN
    case 0x16:  // ordered and unordered mixed up
    case 0x19:  // unexpected event
    case 0xFF:  // experimental: fatal
      return NackReaction::kFail;
    default:
      return NackReaction::kUnknown;
  }
}

}  // namespace uenic::wire
