#include "tlm/nic/credit_accounts.hpp"

#include <algorithm>
#include <utility>

namespace uenic::nic {
namespace {

constexpr std::uint8_t kWaitsBeforeDebt = 7;
constexpr std::uint8_t kMostDoublings = 12;

}  // namespace

void CreditAccounts::open(std::uint16_t slot) {
  Account& account = accounts_[slot];
  const auto old = slots_.find(account.last_sent.pds.spdcid);
  if (old != slots_.end() && old->second == slot) slots_.erase(old);
  account = {.balance_bytes = credit::window_bytes(config_)};
}

void CreditAccounts::on_reply(std::uint16_t slot) {
  Account& account = accounts_[slot];
  if (std::exchange(account.speculates, false)) {
    account.balance_bytes = std::min<std::int64_t>(account.balance_bytes, 0);
  }
}

void CreditAccounts::on_progress(std::uint16_t slot) { accounts_[slot].vain_waits = 0; }

void CreditAccounts::on_new_burst(std::uint16_t slot) {
  Account& account = accounts_[slot];
  if (account.balance_bytes > 0) return;
  account.speculates = true;
  account.balance_bytes = credit::window_bytes(config_);
}

std::optional<std::uint16_t> CreditAccounts::on_grant(const wire::Pds& grant) {
  const auto found = slots_.find(grant.dpdcid);
  if (found == slots_.end()) return std::nullopt;
  on_reply(found->second);
  Account& account = accounts_[found->second];
  const std::uint32_t total_bytes = credit::from_field(grant.payload);
  if (wire::psn_later(total_bytes, account.granted_bytes)) {
    account.balance_bytes += total_bytes - std::exchange(account.granted_bytes, total_bytes);
    account.vain_waits = 0;
  }
  return found->second;
}

bool CreditAccounts::may_send(std::uint16_t slot) {
  const Account& account = accounts_[slot];
  return account.balance_bytes > 0 || account.may_borrow;
}

std::uint64_t CreditAccounts::patience_ns(std::uint16_t slot) {
  return 2ULL * config_.nscc_base_rtt_ns << accounts_[slot].vain_waits;
}

void CreditAccounts::on_overdue(std::uint16_t slot) {
  Account& account = accounts_[slot];
  if (account.vain_waits != kMostDoublings) ++account.vain_waits;
  account.may_borrow = account.vain_waits >= kWaitsBeforeDebt;
}

void CreditAccounts::spend(std::uint16_t slot, const ScheduleResult& after,
                           wire::Descriptor& frame) {
  wire::Pds& pds = frame.headers.pds;
  Account& account = accounts_[slot];
  account.balance_bytes -= frame.payload_bytes + config_.mtu_overhead_bytes;
  account.may_borrow = false;
  pds.type = pds.is_ordered() ? wire::PdsType::kRodCcRequest : wire::PdsType::kRudCcRequest;
  pds.req_cc_state = raise_target(account, after);
  frame.measure();
  if (pds.syn()) slots_[pds.spdcid] = slot;
  account.last_sent = frame.headers;
}

bool CreditAccounts::expects_nothing(std::uint16_t slot) {
  const Account& account = accounts_[slot];
  return !account.speculates && !wire::psn_later(account.target_bytes, account.granted_bytes);
}

wire::Packet CreditAccounts::request(std::uint16_t slot, const ScheduleResult& state) {
  Account& account = accounts_[slot];
  wire::Packet packet = account.last_sent;
  packet.entropy ^= account.vain_waits;  // the last path, which the grant takes too, may be dead
  packet.ip.dscp = config_.dscp_control;
  packet.ip.ecn = 0;
  packet.ses = {};
  packet.pds = {.type = wire::PdsType::kControl,
                .next_hdr = wire::kCtlCreditRequest,
                .spdcid = packet.pds.spdcid,
                .dpdcid = state.peer_pdcid,
                .payload = raise_target(account, state)};
  return packet;
}

std::uint32_t CreditAccounts::raise_target(Account& account, const ScheduleResult& state) const {
  const std::int64_t new_packets = state.has_message ? state.bytes_left / config_.mtu_bytes + 1 : 0;
  const std::int64_t backlog_bytes = state.bytes_left +
                                     std::int64_t{state.lost} * config_.mtu_bytes +
                                     (new_packets + state.lost) * config_.mtu_overhead_bytes;
  // A speculating sender will give up its balance, so that must not stand in for the whole window.
  const std::int64_t window_bytes = credit::window_bytes(config_);
  const std::int64_t wanted_bytes =
      account.speculates ? std::min(backlog_bytes - account.balance_bytes, window_bytes)
                         : std::min(backlog_bytes, window_bytes) - account.balance_bytes;
  const std::uint32_t target_bytes =
      account.granted_bytes + static_cast<std::uint32_t>(std::max<std::int64_t>(wanted_bytes, 0));
  if (wire::psn_later(target_bytes, account.target_bytes)) account.target_bytes = target_bytes;
  return credit::to_field(account.target_bytes);
}

}  // namespace uenic::nic
