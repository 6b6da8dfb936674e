#include "testbench/stress/random/random_senders.hpp"

#include "testbench/stress/random/random_frames.hpp"
#include "tlm/blocks/receive/peer_lookup.hpp"
#include "tlm/blocks/stir.hpp"

namespace uenic::testbench {
namespace {

constexpr std::size_t kSenders = 48;

/// The low half of another IPv6 address that has the same eight slots. The hashes are linear, so a
/// change of one word can be undone in the next. Only the home slot is left to chance.
std::uint64_t rival_of(const model::RequestFields& first, const model::Hardware& hardware,
                       Random& random) {
  const model::PeerLookup lookup(hardware);
  model::RequestFields rival = first;
  const auto shares_all = [&] {
    std::uint32_t way = 0;
    while (way != model::PeerLookup::kWays &&
           lookup.slot_in(way, rival) == lookup.slot_in(way, first))
      ++way;
    return way == model::PeerLookup::kWays;
  };
  do {
    const auto change = random.any<std::uint32_t>();
    rival.route.ip_low = first.route.ip_low ^ (std::uint64_t{change} << 32 | model::stir(change));
  } while (!shares_all());
  return rival.route.ip_low;
}

}  // namespace

RandomSenders::RandomSenders(const model::Hardware& hardware, Random& random) {
  const model::RequestFields first{.route = {.ip_high = random.any(), .ip_low = random.any()},
                                   .spdcid = random.any<std::uint16_t>()};
  for (std::size_t index = 0; index < kSenders; ++index) {
    wire::IpAddress address = random_ip_address(random);
    auto spdcid = random.any<std::uint16_t>();
    if (index % 2 == 0) {  // half of them want the same slots, and so run out of room
      address.assign(true, first.route.ip_high, rival_of(first, hardware, random));
      spdcid = first.spdcid;
    } else if (index % 4 == 3) {
      address = senders_[index - 2].identity().address;
    }
    wire::Packet shape = random_shape(address, random);
    shape.pds.spdcid = spdcid;
    senders_.emplace_back(shape, hardware.window, random);
  }
}

RandomSender& RandomSenders::pick(const Weather& weather, Random& random) {
  return senders_[(weather.first_slot + random.below(weather.slots)) % kSenders];
}

void RandomSenders::observe(const model::RequestFields& request, const model::Receipt& receipt) {
  for (RandomSender& sender : senders_) sender.observe(request, receipt);
}

}  // namespace uenic::testbench
