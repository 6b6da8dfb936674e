#pragma once

#include <cstdint>
#include <optional>

#include "tlm/blocks/lazy_table.hpp"
#include "tlm/wire/psn.hpp"
#include "uenic/model/hardware.hpp"
#include "uenic/model/records.hpp"

namespace uenic::model {

constexpr wire::Psn start_psn_of(const RequestFields& syn) { return syn.psn - syn.dpdcid; }

/// Finds a receiving connection's slot by its sender's address and id. The slots form eight ways,
/// and a connection can have one slot in each. It prefers its home, which differs for all the hosts
/// of a subnet and all the ids of a host. The other seven come from unrelated hashes.
class PeerLookup {
 public:
  static constexpr std::uint32_t kWays = 8;

  explicit PeerLookup(const Hardware& hardware) : rows_(hardware.peer_slots() / kWays) {}

  /// What is known of a sender's id. One use of it can be open, while closed ones linger.
  struct Match {
    std::optional<std::uint16_t> slot;  ///< of the open one
    bool is_abandoned = false;          ///< that has long been silent
    bool has_other_start = false;       ///< than a SYN names
    bool was_closed = false;            ///< the use that a SYN names; without SYN, any
  };
  [[nodiscard]] Match find(const RequestFields& request, std::uint32_t now_ns);
  /// For a new connection: an empty slot, or else one that has lingered long enough.
  [[nodiscard]] std::optional<std::uint16_t> find_room(const RequestFields& request,
                                                       std::uint32_t now_ns,
                                                       std::uint32_t linger_ns);
  /// The request's slot in that way, whoever holds it.
  [[nodiscard]] std::uint16_t slot_in(std::uint32_t way, const RequestFields& request) const;
  /// A slot's age counts from `since_ns`.
  void store(std::uint16_t slot, const RequestFields& request, wire::Psn start_psn,
             std::uint32_t since_ns, bool closed);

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
    wire::Psn start_psn = 0;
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

}  // namespace uenic::model
