#include "tlm/nic/credit_granter.hpp"

#include <algorithm>
#include <utility>

#include "tlm/nic/routes.hpp"

namespace uenic::nic {
namespace {

constexpr std::uint32_t kMaxGrantBytes = 16'384;

}  // namespace

void CreditGranter::note(const wire::Packet& packet) {
  const wire::Pds& pds = packet.pds;
  const Route route = route_back(packet);
  const Key key{route.ip_high, route.ip_low, pds.spdcid};
  if (pds.is_control() && pds.next_hdr == wire::kCtlClose) senders_.erase(key);
  const bool is_request = pds.is_control() && pds.next_hdr == wire::kCtlCreditRequest;
  if (!is_request && !pds.is_cc_request()) return;

  const auto [place, is_new] = senders_.try_emplace(key);
  Sender& sender = place->second;
  if (pds.syn() && std::exchange(sender.start_psn, pds.start_psn()) != pds.start_psn()) {
    sender.granted_bytes = sender.target_bytes = 0;  // the id of a connection that never closed
  }
  sender.route = route;
  const std::uint32_t target_bytes =
      credit::from_field(is_request ? pds.payload : pds.credit_target());
  if (wire::psn_later(target_bytes, sender.target_bytes)) sender.target_bytes = target_bytes;
  // A request for what has been granted means that the grant was lost, so it is sent again.
  if (is_request || is_new || wire::psn_later(sender.target_bytes, sender.granted_bytes)) {
    if (!std::exchange(sender.is_asking, true)) asking_.push_back(key);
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
    const Grant next = grant(key, sender, limit_bytes);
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

CreditGranter::Grant CreditGranter::grant(const Key& key, Sender& sender,
                                          std::uint32_t limit_bytes) const {
  const std::uint32_t owed_bytes =
      wire::psn_later(limit_bytes, sender.granted_bytes) ? limit_bytes - sender.granted_bytes : 0;
  Grant next{.new_bytes =
                 credit::from_field(credit::to_field(std::min(owed_bytes, kMaxGrantBytes)))};
  sender.granted_bytes += next.new_bytes;
  address_along(sender.route, config_, next.packet);
  next.packet.ip.dscp = config_.dscp_control;
  next.packet.pds = {.type = wire::PdsType::kControl,
                     .next_hdr = wire::kCtlCredit,
                     .dpdcid = std::get<2>(key),
                     .payload = credit::to_field(sender.granted_bytes)};
  return next;
}

}  // namespace uenic::nic
