#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>

#include "tlm/blocks/congestion/credit.hpp"
#include "tlm/blocks/lazy_table.hpp"
#include "tlm/wire/descriptor.hpp"
#include "uenic/model/records.hpp"

namespace uenic::model {

/// The sending side of receiver credit: what each connection may still send, and what it asks for.
/// The unordered connections to one peer share an account, and an ordered one has its own.
class CreditAccounts {
 public:
  explicit CreditAccounts(const Config& config) : config_(config) {}

  void open(std::uint16_t slot, std::uint16_t pdcid, const Route& route, bool in_order);
  /// Returns the connection's id, if it was open.
  std::optional<std::uint16_t> close(std::uint16_t slot);
  /// Every event that an open connection accepts.
  void follow(const Txn& txn);
  /// Returns the connection's slot, if it has one.
  std::optional<std::uint16_t> on_grant(std::uint16_t pdcid, std::uint32_t total_units);
  /// The slots on the same account as this one, which is among them.
  [[nodiscard]] const std::set<std::uint16_t>& sharers(std::uint16_t slot) {
    return account_of(slot).slots;
  }

  /// A packet that has had to wait too long goes on debt, so that its timer can find a dead peer.
  /// So does one at a time until the peer has an id for the connection, which a grant needs.
  [[nodiscard]] bool may_send(std::uint16_t slot);
  /// How long to wait for a grant. It doubles with each wait that ends without one.
  [[nodiscard]] std::uint64_t patience_ns(std::uint16_t slot);
  void on_overdue(std::uint16_t slot);
  /// Pays for a request that has been built, and writes the target into it.
  void spend(const Txn& turn, wire::Descriptor& frame);
  /// Whether the receiver has granted all that the account has asked for.
  [[nodiscard]] bool expects_nothing(std::uint16_t slot);
  /// Nothing while the peer's id is unknown.
  std::optional<wire::Packet> request(std::uint16_t slot);

 private:
  struct Account {
    bool is_shared = false;
    bool speculates = true;
    std::int64_t balance_bytes = 0;
    std::int64_t backlog_bytes = 0;
    std::uint32_t granted_bytes = 0;
    std::uint32_t target_bytes = 0;
    std::uint32_t closing = 0;  // of its slots
    std::set<std::uint16_t> slots;
  };
  using Accounts = std::map<credit::Key, Account>;

  struct Member {
    bool is_open = false;
    bool in_order = false;
    bool is_closing = false;
    bool is_alone = true;  // it has nothing in flight
    bool may_borrow = false;
    std::uint8_t vain_waits = 0;
    std::uint16_t pdcid = 0;
    std::optional<std::uint16_t> peer_pdcid;
    std::int64_t backlog_bytes = 0;
    Route route;  // with the entropy of its last packet
    Accounts::iterator account;
  };

  Account& account_of(std::uint16_t slot) { return members_[slot].account->second; }
  Accounts::iterator account_for(const Route& route, bool in_order);
  void count_backlog(const Txn& txn);
  static void stop_speculating(Account& account);
  /// Returns the word that carries the target.
  std::uint32_t raise_target(std::uint16_t slot);

  const Config& config_;
  Accounts accounts_;
  SparseTable<Member> members_;
  std::unordered_map<std::uint16_t, std::uint16_t> slots_;  // by pdcid
  std::uint8_t last_ccc_id_ = 0;
};

}  // namespace uenic::model
