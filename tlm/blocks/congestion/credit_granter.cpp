#include "tlm/blocks/congestion/credit_granter.hpp"

#include <algorithm>
#include <utility>

#include "tlm/blocks/routes.hpp"

namespace uenic::model {
namespace {

constexpr std::uint32_t kMaxGrantBytes = 16'384;

}  // namespace

void CreditGranter::note(const wire::Packet& packet, std::uint16_t pdcid) {
  const wire::Pds& pds = packet.pds;
  const bool is_request = pds.is_control(wire::kCtlCreditRequest);
  if (!is_request && !pds.is_cc_request()) return;
  const std::uint32_t target_bytes = credit::from_field(pds.credit_target());
  const Route route = route_back(packet);
  const Key key{route.ip_high, route.ip_low, pds.ccc_id()};
  if (const auto known = keys_.find(pdcid); known != keys_.end() && known->second != key)
    close(pdcid);
  const bool joins = keys_.try_emplace(pdcid, key).second;
  const auto [place, is_new] = senders_.try_emplace(key);
  Sender& sender = place->second;
  // The two ends can differ on whether an account has ended: a close or a SYN may be late or lost.
  // No target is more than two windows from the total that its sender has seen.
  const std::uint32_t slack_bytes =
      2 * credit::window_bytes(config_) / credit::kUnitBytes * credit::kUnitBytes;
  if (is_new || (joins && wire::psn_later(sender.target_bytes - slack_bytes, target_bytes))) {
    sender.granted_bytes = sender.target_bytes = target_bytes - std::min(target_bytes, slack_bytes);
  }
  sender.route = route;
  sender.latest_pdcid = pdcid;
  sender.grants[pdcid] = {.type = wire::PdsType::kControl,
                          .next_hdr = wire::kCtlCredit,
                          .flags = pds.is_ordered() ? wire::kFlagOrdered : std::uint8_t{0},
                          .spdcid = pdcid,
                          .dpdcid = pds.spdcid};
  if (wire::psn_later(target_bytes, sender.target_bytes)) sender.target_bytes = target_bytes;
  // A request for what has been granted means that the grant was lost, so it is sent again.
  if (is_request || is_new || wire::psn_later(sender.target_bytes, sender.granted_bytes)) {
    if (!std::exchange(sender.is_asking, true)) asking_.push_back(key);
  }
}

void CreditGranter::close(std::uint16_t pdcid) {
  const auto key = keys_.extract(pdcid);
  if (!key) return;
  Sender& sender = senders_.at(key.mapped());
  sender.grants.erase(pdcid);
  if (sender.grants.empty()) {
    senders_.erase(key.mapped());
  } else if (sender.latest_pdcid == pdcid) {
    sender.latest_pdcid = sender.grants.begin()->first;
  }
}

std::optional<CreditGranter::Grant> CreditGranter::next_grant() {
  while (!asking_.empty() || !idle_.empty()) {
    const bool in_advance = asking_.empty();
    std::deque<Key>& line = in_advance ? idle_ : asking_;
    const Key key = line.front();
    line.pop_front();
    const auto found = senders_.find(key);
    if (found == senders_.end()) continue;

    Sender& sender = found->second;
    const std::uint32_t limit_bytes =
        sender.target_bytes + (in_advance ? credit::window_bytes(config_) : 0);
    const Grant next = grant(sender, limit_bytes);
    if (wire::psn_later(limit_bytes, sender.granted_bytes)) {
      line.push_back(key);
    } else if (in_advance) {
      sender.is_idle = false;
    } else {
      sender.is_asking = false;
      if (!std::exchange(sender.is_idle, true)) idle_.push_back(key);
    }
    return next;
  }
  return std::nullopt;
}

CreditGranter::Grant CreditGranter::grant(Sender& sender, std::uint32_t limit_bytes) const {
  const std::uint32_t owed_bytes =
      wire::psn_later(limit_bytes, sender.granted_bytes) ? limit_bytes - sender.granted_bytes : 0;
  Grant next{.new_bytes =
                 credit::from_field(credit::to_field(std::min(owed_bytes, kMaxGrantBytes)))};
  sender.granted_bytes += next.new_bytes;
  address_along(sender.route, config_, next.packet);
  next.packet.ip.dscp = config_.dscp_control;
  next.packet.pds = sender.grants.at(sender.latest_pdcid);
  next.packet.pds.payload = wire::grant_payload(credit::to_field(sender.granted_bytes));
  return next;
}

}  // namespace uenic::model
