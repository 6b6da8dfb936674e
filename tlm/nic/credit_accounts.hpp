#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>

#include "tlm/nic/credit.hpp"
#include "tlm/nic/lazy_table.hpp"
#include "tlm/nic/records.hpp"
#include "tlm/wire/descriptor.hpp"

namespace uenic::nic {

/// The sending side of receiver credit: what each connection may still send, and what it asks for.
class CreditAccounts {
 public:
  explicit CreditAccounts(const Config& config) : config_(config) {}

  void open(std::uint16_t slot);
  /// At a connection's first reply, it gives up what is left of the credit that it started with.
  void on_reply(std::uint16_t slot);
  void on_progress(std::uint16_t slot);
  /// An idle connection has work again. With no credit left, it starts as a new one would.
  void on_new_burst(std::uint16_t slot);
  /// Returns the connection's slot, if it has one.
  std::optional<std::uint16_t> on_grant(const wire::Pds& grant);

  /// A packet that has had to wait too long goes on debt, so that its timer can find a dead peer.
  [[nodiscard]] bool may_send(std::uint16_t slot);
  /// How long to wait for a grant. It doubles with each wait that ends without one.
  [[nodiscard]] std::uint64_t patience_ns(std::uint16_t slot);
  void on_overdue(std::uint16_t slot);
  /// Pays for a request that has been built, and writes the target into it.
  void spend(std::uint16_t slot, const ScheduleResult& after, wire::Descriptor& frame);
  /// Whether the receiver has granted all that the connection has asked for.
  [[nodiscard]] bool expects_nothing(std::uint16_t slot);
  /// Of a connection that has sent something.
  wire::Packet request(std::uint16_t slot, const ScheduleResult& state);

 private:
  struct Account {
    bool speculates = true;
    bool may_borrow = false;
    std::uint8_t vain_waits = 0;
    std::int64_t balance_bytes = 0;
    std::uint32_t granted_bytes = 0;
    std::uint32_t target_bytes = 0;
    wire::Packet last_sent;
  };

  /// Returns the target's field.
  std::uint32_t raise_target(Account& account, const ScheduleResult& state) const;

  const Config& config_;
  SparseTable<Account> accounts_;
  std::unordered_map<std::uint16_t, std::uint16_t> slots_;  // by pdcid
};

}  // namespace uenic::nic
