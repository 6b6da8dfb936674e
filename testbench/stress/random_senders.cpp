#include "testbench/stress/random_senders.hpp"

#include "testbench/stress/random_frames.hpp"
#include "tlm/nic/peer_lookup.hpp"
#include "tlm/nic/stir.hpp"

namespace uenic::bench {
namespace {

constexpr std::size_t kSenders = 48;

/// The low half of another IPv6 address that has the same eight slots. The hashes are linear, so a
/// change of one word can be undone in the next. Only the home slot is left to chance.
std::uint64_t rival_of(const nic::RequestFields& first, const nic::Hardware& hardware,
                       Random& random) {
  const nic::PeerLookup lookup(hardware);
  nic::RequestFields rival = first;
  const auto shares_all = [&] {
    std::uint32_t way = 0;
    while (way != nic::PeerLookup::kWays &&
           lookup.slot_in(way, rival) == lookup.slot_in(way, first))
      ++way;
    return way == nic::PeerLookup::kWays;
  };
  do {
    const auto change = random.any<std::uint32_t>();
    rival.route.ip_low = first.route.ip_low ^ (std::uint64_t{change} << 32 | nic::stir(change));
  } while (!shares_all());
  return rival.route.ip_low;
}

}  // namespace

RandomSenders::RandomSenders(const nic::Hardware& hardware, Random& random)
    : window_pkts_(hardware.window), senders_(kSenders) {
  const nic::RequestFields first{.route = {.ip_high = random.any(), .ip_low = random.any()},
                                 .spdcid = random.any<std::uint16_t>()};
  for (std::size_t index = 0; index < kSenders; ++index) {
    Sender& sender = senders_[index];
    sender.shape = random_shape(random);
    sender.shape.pds.spdcid = random.any<std::uint16_t>();
    wire::IpAddress& address = sender.shape.ip.src;
    if (index % 2 == 0) {  // half of them want the same slots, and so run out of room
      address.assign(true, first.route.ip_high, rival_of(first, hardware, random));
      sender.shape.ip.dst = address;
      sender.shape.ip.option_bytes &= ~7U;
      sender.shape.pds.spdcid = first.spdcid;
    } else if (index % 4 == 3) {
      sender.shape.ip = senders_[index - 2].shape.ip;
    }
    restart(sender, random);
  }
}

void RandomSenders::restart(Sender& sender, Random& random) {
  sender.start_psn = random.one_of({0U, 0x80000000U, random.any<wire::Psn>()}) - random.below(300);
  sender.expected_psn = sender.next_psn = sender.start_psn;
  sender.dpdcid = 0;
  sender.in_order = random.chance(0.2);
}

wire::Psn RandomSenders::pick_psn(Sender& sender, const Weather& weather, Random& random) const {
  if (random.chance(weather.oddness)) {
    return sender.expected_psn + random.one_of({window_pkts_ - 1, window_pkts_, -0x8000U, -0x8001U,
                                                random.any<wire::Psn>()});
  }
  if (wire::psn_later(sender.expected_psn, sender.next_psn)) sender.next_psn = sender.expected_psn;
  const std::uint32_t used = sender.next_psn - sender.expected_psn;
  if (used >= window_pkts_ || random.chance(weather.loss / 2)) return sender.expected_psn;
  if (random.chance(weather.duplication + weather.loss / 2)) {
    return sender.expected_psn + random.below(used + 8) - 8;
  }
  if (random.chance(weather.loss / 2 + 0.002)) sender.next_psn += 1 + random.below(3);
  return sender.next_psn++;
}

wire::Packet RandomSenders::next(const Weather& weather, Random& random) {
  Sender& sender = senders_[(weather.first_slot + random.below(weather.slots)) % kSenders];
  if (random.chance(weather.oddness / 8)) restart(sender, random);

  wire::Packet packet = sender.shape;
  packet.entropy = random.any<std::uint16_t>();
  packet.ip.ecn = random.chance(weather.marking) ? wire::kEcnCongestion : wire::kEcnCapable;
  packet.ip.dscp = random.chance(weather.trimming / 2) ? random.one_of<std::uint8_t>({8, 16}) : 0;

  using enum wire::PdsType;
  wire::Pds& pds = packet.pds;
  const bool in_order = sender.in_order != random.chance(weather.oddness / 4);
  pds.type = random.chance(0.8) ? (in_order ? kRodCcRequest : kRudCcRequest)
                                : (in_order ? kRodRequest : kRudRequest);
  pds.psn = pick_psn(sender, weather, random);
  pds.clear_psn_offset = static_cast<std::int16_t>(sender.expected_psn - 1 - pds.psn);
  pds.req_cc_state = random.any<std::uint32_t>();
  pds.dpdcid = sender.dpdcid;
  pds.psn_offset = static_cast<std::uint16_t>(pds.psn - sender.start_psn);
  if ((sender.dpdcid == 0) != random.chance(weather.oddness)) pds.flags |= wire::kFlagSyn;
  if (random.chance(weather.message_start / 4)) pds.flags |= wire::kFlagAckRequest;
  if (random.chance(0.1)) pds.flags |= wire::kFlagRetx;

  if (random.chance(weather.reconnecting + weather.oddness + 0.002)) {
    pds.type = kControl;
    pds.next_hdr = random.one_of(
        {wire::kCtlClose, wire::kCtlClose, wire::kCtlProbe, wire::kCtlAckRequest, wire::kCtlClear});
    pds.probe_opaque = random.any<std::uint16_t>();
    pds.payload = sender.expected_psn + random.below(window_pkts_ + 16) - 8;
    if (in_order) pds.flags |= wire::kFlagOrdered;
  }
  return packet;
}

void RandomSenders::observe(const nic::RequestFields& request, const nic::Receipt& receipt) {
  wire::IpAddress address;
  address.assign(request.route.is_v6, request.route.ip_high, request.route.ip_low);
  for (Sender& sender : senders_) {
    if (sender.shape.pds.spdcid != request.spdcid || sender.shape.ip.src != address) continue;
    const bool is_over =
        !receipt.found || (receipt.closed && receipt.outcome != nic::Outcome::kFresh);
    if (is_over) {
      sender.start_psn = sender.expected_psn = sender.next_psn;
      sender.dpdcid = 0;
    } else {
      sender.expected_psn = receipt.cack_psn + 1;
      if (sender.next_psn - sender.expected_psn > 2 * window_pkts_)
        sender.next_psn = sender.expected_psn;
      if (receipt.replies) sender.dpdcid = receipt.reply.spdcid;
    }
  }
}

}  // namespace uenic::bench
