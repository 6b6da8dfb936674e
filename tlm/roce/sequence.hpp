#pragma once

#include <cstdint>
#include <map>

#include "tlm/wire/roce.hpp"

// A queue pair counts its packets from 0 and never wraps. Only the wire has PSNs.
namespace uenic::roce {

/// Keeps every PSN in use well within half the range of the others.
inline constexpr std::uint64_t kMaxOutstandingPkts = 1 << 21;

struct PsnSpace {
  std::uint32_t first_psn = 0;  ///< of packet 0

  [[nodiscard]] std::uint32_t psn_of(std::uint64_t packet) const {
    return static_cast<std::uint32_t>(first_psn + packet) & wire::kRocePsnMask;
  }
  /// How many packets `psn` is later than `packet`.
  [[nodiscard]] std::int32_t beyond(std::uint32_t psn, std::uint64_t packet) const {
    return wire::roce_psn_distance(psn, psn_of(packet));
  }
};

struct OpcodeFamily {
  std::uint8_t first, middle, last, only;

  [[nodiscard]] constexpr std::uint8_t pick(bool is_first, bool is_last) const {
    if (is_first) return is_last ? only : first;
    return is_last ? last : middle;
  }
  [[nodiscard]] constexpr bool begins(std::uint8_t opcode) const {
    return opcode == first || opcode == only;
  }
  [[nodiscard]] constexpr bool ends(std::uint8_t opcode) const {
    return opcode == last || opcode == only;
  }
  [[nodiscard]] constexpr bool has(std::uint8_t opcode) const {
    return begins(opcode) || opcode == middle || opcode == last;
  }
};

inline constexpr OpcodeFamily kSendOpcodes{wire::kRoceSendFirst, wire::kRoceSendMiddle,
                                           wire::kRoceSendLast, wire::kRoceSendOnly};
inline constexpr OpcodeFamily kWriteOpcodes{wire::kRoceWriteFirst, wire::kRoceWriteMiddle,
                                            wire::kRoceWriteLast, wire::kRoceWriteOnly};
inline constexpr OpcodeFamily kReadDataOpcodes{wire::kRoceReadDataFirst, wire::kRoceReadDataMiddle,
                                               wire::kRoceReadDataLast, wire::kRoceReadDataOnly};

/// A packet that is about to leave. Its label lacks the flow, and its BTH the peer's queue pair.
struct Outgoing {
  wire::RoceHeaders headers;
  wire::Label label;
  std::uint64_t address = 0;  ///< of its data
  std::uint32_t bytes = 0;
};

/// Counts transmissions for the labels. Only resent packets take memory.
class Attempts {
 public:
  /// How often the packet was sent before this time.
  std::uint32_t count(std::uint64_t packet) {
    if (packet < fresh_) return ++resent_[packet];
    fresh_ = packet + 1;
    return 0;
  }
  void forget_before(std::uint64_t packet) {
    resent_.erase(resent_.begin(), resent_.lower_bound(packet));
  }

 private:
  std::uint64_t fresh_ = 0;
  std::map<std::uint64_t, std::uint32_t> resent_;
};

}  // namespace uenic::roce
