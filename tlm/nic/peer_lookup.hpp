#pragma once

#include <cstdint>
#include <optional>

#include "tlm/nic/hardware.hpp"
#include "tlm/nic/lazy_table.hpp"
#include "tlm/nic/records.hpp"

namespace uenic::nic {

/// Finds a receiving connection's slot by its sender's address and id. The slots form eight ways,
/// and a connection can have one slot in each. It prefers its home, which differs for all the hosts
/// of a subnet and all the ids of a host. The other seven come from unrelated hashes.
class PeerLookup {
 public:
  static constexpr std::uint32_t kWays = 8;

  explicit PeerLookup(const Hardware& hardware) : rows_(hardware.peer_slots() / kWays) {}

  [[nodiscard]] std::optional<std::uint16_t> find(const RequestFields& request);
  /// For a new connection: an empty slot, or else one that has lingered long enough.
  [[nodiscard]] std::optional<std::uint16_t> find_room(const RequestFields& request,
                                                       std::uint32_t now_ns,
                                                       std::uint32_t linger_ns);
  /// The request's slot in that way, whoever holds it.
  [[nodiscard]] std::uint16_t slot_in(std::uint32_t way, const RequestFields& request) const;
  /// A slot's age counts from `since_ns`.
  void store(std::uint16_t slot, const RequestFields& request, std::uint32_t since_ns, bool closed);

 private:
  struct Key {
    std::uint64_t ip_low = 0;
    std::uint64_t ip_high = 0;
    std::uint16_t pdcid = 0;
    bool is_v6 = false;

    bool operator==(const Key&) const = default;
  };
  struct Tag {
    Key key;
    std::uint32_t since_ns = 0;
    bool valid = false;
    bool closed = false;
  };

  static Key key_of(const RequestFields& request);
  [[nodiscard]] std::uint32_t home_of(const RequestFields& request) const;
  template <typename Condition>
  std::optional<std::uint16_t> first_slot(const RequestFields& request, Condition condition);

  std::uint32_t rows_;
  SparseTable<Tag> tags_;
};

}  // namespace uenic::nic
