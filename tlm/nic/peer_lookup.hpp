#pragma once

#include <cstdint>
#include <optional>

#include "tlm/nic/hardware.hpp"
#include "tlm/nic/lazy_table.hpp"
#include "tlm/nic/records.hpp"

namespace uenic::nic {

/// Finds a receiving connection's slot by its sender's address and id, among the eight of one row.
class PeerLookup {
 public:
  explicit PeerLookup(const Hardware& hardware) : rows_(hardware.peer_slots() / kWays) {}

  [[nodiscard]] std::optional<std::uint16_t> find(const RequestFields& request);
  /// For a new connection: an empty slot, or else one that has lingered long enough.
  [[nodiscard]] std::optional<std::uint16_t> find_room(const RequestFields& request,
                                                       std::uint32_t now_ns,
                                                       std::uint32_t linger_ns);
  void store(std::uint16_t slot, const RequestFields& request, std::uint32_t now_ns, bool closed);

 private:
  static constexpr std::uint32_t kWays = 8;

  struct Key {
    std::uint64_t ip_low = 0;
    std::uint64_t ip_high = 0;
    std::uint16_t pdcid = 0;
    bool is_v6 = false;

    bool operator==(const Key&) const = default;
  };
  struct Tag {
    Key key;
    std::uint32_t active_ns = 0;
    bool valid = false;
    bool closed = false;
  };

  static Key key_of(const RequestFields& request);
  template <typename Condition>
  std::optional<std::uint16_t> first_in_row(const RequestFields& request, Condition condition);

  std::uint32_t rows_;
  SparseTable<std::array<Tag, kWays>> tags_;
};

}  // namespace uenic::nic
