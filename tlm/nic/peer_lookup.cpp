#include "tlm/nic/peer_lookup.hpp"

namespace uenic::nic {
namespace {

constexpr unsigned kAgeShift = 10;
constexpr std::uint32_t kAbandonedNs = 1U << 29;

}  // namespace

PeerLookup::Key PeerLookup::key_of(const RequestFields& request) {
  return {request.route.ip_low, request.route.ip_high, request.spdcid, request.route.is_v6};
}

template <typename Condition>
std::optional<std::uint16_t> PeerLookup::first_in_row(const RequestFields& request,
                                                      Condition condition) {
  const std::uint32_t id = request.spdcid & (rows_ - 1);
  const std::uint32_t rotated = id << 1 | (id >= rows_ / 2 ? 1 : 0);
  const std::size_t row = (request.route.ip_low + rotated) & (rows_ - 1);
  const auto& tags = tags_[row];
  for (std::uint32_t way = 0; way < kWays; ++way) {
    if (condition(tags[way])) return row * kWays + way;
  }
  return std::nullopt;
}

std::optional<std::uint16_t> PeerLookup::find(const RequestFields& request) {
  return first_in_row(
      request, [key = key_of(request)](const Tag& tag) { return tag.valid && tag.key == key; });
}

std::optional<std::uint16_t> PeerLookup::find_room(const RequestFields& request,
                                                   std::uint32_t now_ns, std::uint32_t linger_ns) {
  if (const auto empty = first_in_row(request, [](const Tag& tag) { return !tag.valid; })) {
    return empty;
  }
  return first_in_row(request, [=](const Tag& tag) {
    const std::uint32_t age_ns = (now_ns >> kAgeShift << kAgeShift) - tag.active_ns;
    return tag.closed ? age_ns > linger_ns : age_ns >= kAbandonedNs;
  });
}

void PeerLookup::store(std::uint16_t slot, const RequestFields& request, std::uint32_t now_ns,
                       bool closed) {
  tags_[slot / kWays][slot % kWays] = {key_of(request), now_ns >> kAgeShift << kAgeShift, true,
                                       closed};
}

}  // namespace uenic::nic
