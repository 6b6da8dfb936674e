#pragma once

#include <cstdint>

#include "tlm/sim/hash.hpp"
#include "tlm/wire/descriptor.hpp"
#include "tlm/wire/roce.hpp"

namespace uenic::fabric {

enum class Purpose : std::uint8_t {
  kPath,
  kMark,
  kLoss,
  kBurst,
  kCorruption,
  kFlippedBit,
  kDuplication,
  kReorder,
  kReorderDelay,
  kTrimVictim,
};

inline bool is_reply(const wire::Descriptor& frame) {
  if (frame.is_roce()) return wire::roce_opcode(frame) == wire::kRoceAcknowledge;
  return frame.headers.pds.is_ack() || frame.headers.pds.is_nack();
}

/// The random decisions about one frame at one place. They depend on neither time nor order.
class Dice {
 public:
  /// `place` is a hash of the seed and the link or port.
  Dice(std::uint64_t place, const wire::Descriptor& frame)
      : hash_(sim::hash_of(place, frame.label.flow, frame.label.packet, frame.label.attempt,
                           (is_reply(frame) ? 1 : 0) | (frame.is_npm ? 2 : 0))) {}

  [[nodiscard]] std::uint64_t bits(Purpose purpose) const { return sim::hash_of(hash_, purpose); }
  [[nodiscard]] bool hits(Purpose purpose, double chance) const {
    return chance > 0 && sim::unit_fraction(bits(purpose)) < chance;
  }

 private:
  std::uint64_t hash_;
};

}  // namespace uenic::fabric
