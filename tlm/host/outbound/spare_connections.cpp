#include "tlm/host/outbound/spare_connections.hpp"

namespace uenic::host {

void SpareConnections::add(const Spare& spare) {
  if (!numbers_.try_emplace(spare.id, ++added_).second) return;
  by_number_.emplace(added_, spare);
  const Peer& peer = spare.peer;
  if (peer.is_shared) shared_.emplace(Key{peer.address, peer.in_order, added_}, spare.id);
}

void SpareConnections::remove(ConnectionId id) {
  const auto number = numbers_.extract(id);
  if (!number) return;
  const Peer peer = by_number_.extract(number.mapped()).mapped().peer;
  shared_.erase({peer.address, peer.in_order, number.mapped()});
}

std::optional<SpareConnections::Spare> SpareConnections::oldest() const {
  if (by_number_.empty()) return std::nullopt;
  return by_number_.begin()->second;
}

std::optional<ConnectionId> SpareConnections::newest_for(const Peer& peer) const {
  const auto first = shared_.lower_bound({peer.address, peer.in_order, 0});
  const auto end = shared_.upper_bound({peer.address, peer.in_order, added_});
  if (!peer.is_shared || first == end) return std::nullopt;
  return std::prev(end)->second;
}

}  // namespace uenic::host
