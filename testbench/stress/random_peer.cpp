#include "testbench/stress/random_peer.hpp"

#include <algorithm>

#include "tlm/wire/nack_code.hpp"

namespace uenic::bench {
namespace {

std::int16_t offset(wire::Psn psn, wire::Psn from) { return static_cast<std::int16_t>(psn - from); }

void falsify(wire::Pds& ack, Random& random) {
  const std::uint32_t reach = random.one_of({3U, 70U, 600U, 70'000U, 0x7FFFFFFFU});
  const std::uint32_t error = random.below(2ULL * reach) - reach;
  switch (random.below(12)) {
    case 0:
      ack.cack_psn += error;
      break;
    case 1:
      ack.ack_psn_offset = static_cast<std::int16_t>(error);
      break;
    case 2:
      ack.sack_psn_offset = static_cast<std::int16_t>(error);
      ack.sack_bitmap = random.any();
      break;
    case 3:
      ack.rtt_echo += error;
      break;
    case 4:
      ack.service_time = random.one_of<std::uint16_t>({100, 0xFFFE, 0xFFFF});
      break;
    case 5:
      ack.flags ^= random.one_of(
          {wire::kFlagProbe, wire::kFlagRetx, wire::kFlagRequestClose, wire::kFlagRequestClear});
      break;
    case 6:
      ack.rcvd_bytes = (ack.rcvd_bytes + error) & 0xFFFFFF;
      break;
    case 7:
      ack.restore_cwnd = random.chance(0.5);
      ack.rcv_cwnd_pend = random.one_of<std::uint8_t>({0, 1, 64, 127});
      break;
    case 8:
    case 9:
    case 10:  // around the far end of a window
      ack.sack_psn_offset =
          static_cast<std::int16_t>((64U << random.below(6)) - random.below(130) + 65);
      ack.sack_bitmap = random.any();
      break;
    default:
      ack.ce_count = random.any<std::uint8_t>();
      ack.pkt_count = random.one_of<std::uint8_t>({0, 7, 255});
  }
}

}  // namespace

wire::Pds RandomPeer::answer(wire::Psn psn, bool retx, std::uint32_t timestamp,
                             const Weather& weather, Random& random) {
  const bool marked = random.chance(weather.marking);
  wire::Pds pds{.flags = static_cast<std::uint8_t>((marked ? wire::kFlagMarked : 0) |
                                                   (retx ? wire::kFlagRetx : 0)),
                .spdcid = random.any<std::uint16_t>(),
                .dpdcid = pdcid_};
  if (random.chance(weather.trimming)) {
    pds.type = random.one_of({wire::PdsType::kNack, wire::PdsType::kNackCcx});
    pds.nack_psn = psn;
    pds.nack_code = random.one_of({wire::kNackTrimmed, wire::kNackTrimmedLastHop});
    if (random.chance(0.2)) pds.nack_code = wire::kNackNoConnections;
    if (random.chance(4 * weather.oddness)) {
      pds.nack_code = static_cast<std::uint8_t>(random.below(36) - 4);
      if (random.chance(0.1)) pds.flags |= wire::kFlagNackRudi;
    }
    return pds;
  }

  receive(psn);
  pds.type = random.chance(weather.plain_acks) ? wire::PdsType::kAck
             : random.chance(0.3)              ? wire::PdsType::kAckCc
                                               : wire::PdsType::kAckCcx;
  pds.cack_psn = cack_psn_ - (random.chance(0.05) ? random.below(4) : 0);  // it may lag
  pds.ack_psn_offset = offset(psn, pds.cack_psn);
  fill_sack(pds, psn, random);
  pds.cc_type = pds.type == wire::PdsType::kAckCcx ? wire::kCcxTypeExtension : wire::kCcTypeNscc;
  if (random.chance(0.03)) pds.cc_type ^= 1U;
  pds.mpr = random.one_of<std::uint8_t>({0, 1, 2, 255});
  pds.service_time = random.chance(0.1) ? 1 : 0;
  total_units_ += random.one_of({0U, 2U, 16U, 17U, 64U});
  pds.rcvd_bytes = total_units_ & 0xFFFFFF;
  pds.ext_version = wire::kExtensionVersion;
  pds.echo_valid = random.chance(0.95);
  pds.rtt_echo = timestamp;
  pds.pkt_count = static_cast<std::uint8_t>(1 + random.below(8));
  if (marked || random.chance(weather.marking)) {
    pds.ce_count = static_cast<std::uint8_t>(1 + random.below(pds.pkt_count));
  }
  if (random.chance(weather.signals)) {
    pds.pkt_count = random.one_of<std::uint8_t>({16, 64, 255});
    pds.ce_count = static_cast<std::uint8_t>(random.below(pds.pkt_count >> random.below(4)));
    pds.echo_valid = random.chance(0.9);
    pds.rtt_echo -= random.below(weather.echo_lag_ns != 0 ? weather.echo_lag_ns
                                                          : random.one_of({500U, 2500U, 12'000U}));
  }
  if (random.chance(weather.oddness)) falsify(pds, random);
  return pds;
}

void RandomPeer::receive(wire::Psn psn) {
  if (wire::psn_later(psn, cack_psn_)) beyond_.insert(psn);
  while (beyond_.erase(cack_psn_ + 1) != 0) ++cack_psn_;
}

void RandomPeer::assume_received_before(wire::Psn psn) {
  while (wire::psn_later(psn - 1, cack_psn_)) receive(cack_psn_ + 1);
}

void RandomPeer::fill_sack(wire::Pds& ack, wire::Psn psn, Random& random) const {
  const wire::Psn base =
      random.chance(0.5) ? psn - random.below(64) : cack_psn_ + random.below(80) - 16;
  ack.sack_psn_offset = offset(base, ack.cack_psn);
  for (std::uint32_t bit = 0; bit < 64; ++bit) {
    if (!wire::psn_later(base + bit, cack_psn_) || beyond_.contains(base + bit)) {
      ack.sack_bitmap |= std::uint64_t{1} << bit;
    }
  }
}

}  // namespace uenic::bench
