#include "tlm/fabric/faults/impairments.hpp"

#include "tlm/fabric/faults/dice.hpp"

namespace uenic::fabric {
namespace {

void corrupt(wire::Descriptor& frame, std::uint64_t random) {
  frame.bad_fcs = true;
  if (frame.payload_bytes == 0 || frame.is_trimmed) return;
  frame.payload.resize(frame.payload_bytes);  // an empty one stands for zeros
  frame.payload[random / 8 % frame.payload_bytes] ^= static_cast<std::uint8_t>(1U << random % 8);
}

}  // namespace

Fate Impairments::decide(wire::Descriptor& frame, sim::Picos arrival_ps) {
  if (script_ != nullptr && script_->claims(frame)) return {LossCause::kScripted};
  for (const Outage& outage : outages_) {
    if (arrival_ps >= outage.down_ps && arrival_ps < outage.up_ps) return {LossCause::kLinkDown};
  }
  Fate fate;
  for (auto& [faults, place, burst_frames_left] : sources_) {
    const Dice dice(place, frame);
    if (burst_frames_left == 0 && dice.hits(Purpose::kBurst, faults.burst_rate)) {
      burst_frames_left = faults.burst_frames;
    }
    if (burst_frames_left != 0) {
      --burst_frames_left;
      return {LossCause::kBurst};
    }
    if (dice.hits(Purpose::kLoss, faults.loss_rate)) return {LossCause::kRandom};
    if (!frame.bad_fcs && dice.hits(Purpose::kCorruption, faults.corruption_rate)) {
      corrupt(frame, dice.bits(Purpose::kFlippedBit));
    }
    if (dice.hits(Purpose::kDuplication, faults.duplication_rate)) fate.is_duplicated = true;
    if (dice.hits(Purpose::kReorder, faults.reorder_rate)) {
      fate.held_ps += dice.bits(Purpose::kReorderDelay) % (faults.reorder_delay_ps + 1);
    }
  }
  return frame.bad_fcs ? Fate{} : fate;
}

}  // namespace uenic::fabric
