#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <unordered_map>

#include "tlm/host/work.hpp"

namespace uenic::host {

/// The connections that are open with nothing to do, by age and by peer.
class SpareConnections {
 public:
  struct Spare {
    ConnectionId id;
    Peer peer;
    sim::Picos since;
  };

  /// Times may not fall. One that is here already keeps its place.
  void add(const Spare& spare);
  /// It need not be here.
  void remove(ConnectionId id);

  [[nodiscard]] std::optional<Spare> oldest() const;
  /// The shared one to that peer which was used last: it knows the path best, and the others can
  /// age and close.
  [[nodiscard]] std::optional<ConnectionId> newest_for(const Peer& peer) const;

 private:
  using Key = std::tuple<wire::IpAddress, bool, std::uint64_t>;  // peer, order, number

  std::uint64_t added_ = 0;
  std::unordered_map<ConnectionId, std::uint64_t> numbers_;
  std::map<std::uint64_t, Spare> by_number_;
  std::map<Key, ConnectionId> shared_;
};

}  // namespace uenic::host
