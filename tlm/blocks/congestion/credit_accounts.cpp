#include "tlm/blocks/congestion/credit_accounts.hpp"

#include <algorithm>
#include <utility>

#include "tlm/blocks/routes.hpp"
#include "uenic/model/inputs.hpp"

namespace uenic::model {
namespace {

constexpr std::uint8_t kWaitsBeforeDebt = 7;
constexpr std::uint8_t kMostDoublings = 12;

}  // namespace

// Ids take turns, so that the peer has ended an account by the time that its id comes round. With
// all 256 in use for one peer, a connection has to share.
CreditAccounts::Accounts::iterator CreditAccounts::account_for(const Route& route, bool in_order) {
  const auto key_of = [&route](std::uint8_t ccc_id) {
    return credit::Key{route.ip_high, route.ip_low, ccc_id};
  };
  const auto end = accounts_.upper_bound(key_of(0xFF));
  for (auto entry = accounts_.lower_bound(key_of(0)); !in_order && entry != end; ++entry) {
    if (entry->second.is_shared && entry->second.closing != entry->second.slots.size())
      return entry;
  }
  for (int tries = 0; accounts_.contains(key_of(++last_ccc_id_)) && tries != 0xFF;) ++tries;
  return accounts_
      .try_emplace(key_of(last_ccc_id_),
                   Account{.is_shared = !in_order, .balance_bytes = credit::window_bytes(config_)})
      .first;
}

void CreditAccounts::open(std::uint16_t slot, std::uint16_t pdcid, const Route& route,
                          bool in_order) {
  members_[slot] = {.is_open = true,
                    .in_order = in_order,
                    .pdcid = pdcid,
                    .route = route,
                    .account = account_for(route, in_order)};
  account_of(slot).slots.insert(slot);
  slots_[pdcid] = slot;
}

std::optional<std::uint16_t> CreditAccounts::close(std::uint16_t slot) {
  Member& member = members_[slot];
  if (!std::exchange(member.is_open, false)) return std::nullopt;
  Account& account = account_of(slot);
  account.slots.erase(slot);
  account.backlog_bytes -= member.backlog_bytes;
  if (member.is_closing) --account.closing;
  if (account.slots.empty()) accounts_.erase(member.account);
  slots_.erase(member.pdcid);
  return member.pdcid;
}

void CreditAccounts::follow(const Txn& txn) {
  Member& member = members_[txn.lookup.slot];
  Account& account = member.account->second;
  if (txn.sack.knows_peer) member.peer_pdcid = txn.sack.peer_pdcid;
  if (txn.sack.closing && !std::exchange(member.is_closing, true)) ++account.closing;
  member.is_alone = txn.sack.outstanding <= txn.schedule.lost;
  if (is_reply(txn.ev.kind)) stop_speculating(account);
  if (txn.sack.newly_acked != 0) member.vain_waits = 0;
  // An idle account has work again. With no credit left, it starts as a new one would.
  if (txn.ev.kind == EventKind::kPost && txn.sack.used == 0 && account.backlog_bytes == 0 &&
      account.balance_bytes <= 0) {
    account.speculates = true;
    account.balance_bytes = credit::window_bytes(config_);
  }
  count_backlog(txn);
}

void CreditAccounts::count_backlog(const Txn& txn) {
  const ScheduleResult& state = txn.schedule;
  const std::int64_t new_packets = state.has_message ? state.bytes_left / config_.mtu_bytes + 1 : 0;
  const std::int64_t bytes = state.bytes_left + std::int64_t{state.lost} * config_.mtu_bytes +
                             (new_packets + state.lost) * config_.mtu_overhead_bytes;
  Member& member = members_[txn.lookup.slot];
  member.account->second.backlog_bytes += bytes - std::exchange(member.backlog_bytes, bytes);
}

// At its first reply, an account gives up what is left of the credit that it started with.
void CreditAccounts::stop_speculating(Account& account) {
  if (std::exchange(account.speculates, false)) {
    account.balance_bytes = std::min<std::int64_t>(account.balance_bytes, 0);
  }
}

std::optional<std::uint16_t> CreditAccounts::on_grant(std::uint16_t pdcid,
                                                      std::uint32_t total_units) {
  const auto found = slots_.find(pdcid);
  if (found == slots_.end()) return std::nullopt;
  Account& account = account_of(found->second);
  stop_speculating(account);
  const std::uint32_t total_bytes = credit::from_field(total_units);
  if (wire::psn_later(total_bytes, account.granted_bytes)) {
    account.balance_bytes += total_bytes - std::exchange(account.granted_bytes, total_bytes);
    for (const std::uint16_t slot : account.slots) members_[slot].vain_waits = 0;
  }
  return found->second;
}

bool CreditAccounts::may_send(std::uint16_t slot) {
  const Member& member = members_[slot];
  return !member.is_open || account_of(slot).balance_bytes > 0 || member.may_borrow ||
         (!member.peer_pdcid && member.is_alone);
}

std::uint64_t CreditAccounts::patience_ns(std::uint16_t slot) {
  return 2ULL * config_.nscc_base_rtt_ns << members_[slot].vain_waits;
}

void CreditAccounts::on_overdue(std::uint16_t slot) {
  Member& member = members_[slot];
  if (member.vain_waits != kMostDoublings) ++member.vain_waits;
  member.may_borrow = member.vain_waits >= kWaitsBeforeDebt;
}

void CreditAccounts::spend(const Txn& turn, wire::Descriptor& frame) {
  const std::uint16_t slot = turn.lookup.slot;
  count_backlog(turn);
  account_of(slot).balance_bytes -= frame.payload_bytes + config_.mtu_overhead_bytes;
  members_[slot].may_borrow = false;
  members_[slot].route.entropy = frame.headers.entropy;
  wire::Pds& pds = frame.headers.pds;
  pds.type = pds.is_ordered() ? wire::PdsType::kRodCcRequest : wire::PdsType::kRudCcRequest;
  pds.req_cc_state = raise_target(slot);
  frame.measure(config_.crc_enable);
}

bool CreditAccounts::expects_nothing(std::uint16_t slot) {
  const Account& account = account_of(slot);
  return !account.speculates && !wire::psn_later(account.target_bytes, account.granted_bytes);
}

std::optional<wire::Packet> CreditAccounts::request(std::uint16_t slot) {
  const Member& member = members_[slot];
  if (!member.peer_pdcid) return std::nullopt;
  wire::Packet packet;
  address_along(member.route, config_, packet);
  packet.entropy ^= member.vain_waits;  // the last path, which the grant takes too, may be dead
  packet.ip.dscp = config_.dscp_control;
  packet.pds = {.type = wire::PdsType::kControl,
                .next_hdr = wire::kCtlCreditRequest,
                .flags = member.in_order ? wire::kFlagOrdered : std::uint8_t{0},
                .spdcid = member.pdcid,
                .dpdcid = *member.peer_pdcid,
                .payload = raise_target(slot)};
  return packet;
}

std::uint32_t CreditAccounts::raise_target(std::uint16_t slot) {
  Account& account = account_of(slot);
  // A speculating sender will give up its balance, so that must not stand in for the whole window.
  const std::int64_t window_bytes = credit::window_bytes(config_);
  const std::int64_t wanted_bytes =
      account.speculates ? std::min(account.backlog_bytes - account.balance_bytes, window_bytes)
                         : std::min(account.backlog_bytes, window_bytes) - account.balance_bytes;
  const std::uint32_t target_bytes =
      account.granted_bytes + static_cast<std::uint32_t>(std::max<std::int64_t>(wanted_bytes, 0));
  if (wire::psn_later(target_bytes, account.target_bytes)) account.target_bytes = target_bytes;
  return wire::credit_target_word(std::get<2>(members_[slot].account->first),
                                  credit::to_field(account.target_bytes));
}

}  // namespace uenic::model
