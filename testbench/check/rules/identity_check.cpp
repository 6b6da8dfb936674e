#include "testbench/check/rules/identity_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

namespace uenic::testbench {
namespace {

constexpr std::size_t kMaxOfferedIds = 8;

std::optional<wire::Psn> position_of(const wire::Pds& pds) {
  if (pds.is_ack()) return pds.cack_psn;
  return pds.takes_psn() ? std::optional(pds.psn) : std::nullopt;
}

}  // namespace

void IdentityCheck::arrive(const Sighting& frame) {
  const wire::Pds& pds = frame.pds;
  has_heard_ = true;
  if (pds.syn()) return note_syn(frame);
  const auto found = bindings_.find(pds.dpdcid);
  if (found == bindings_.end() || found->second.peer != frame.src) return;
  Binding& binding = found->second;
  if (frame.is_fatal_nack() || (pds.is_control(wire::kCtlClose) && binding.peer_id == pds.spdcid)) {
    binding.has_ended = true;
  }
  if (!binding.peer_id && pds.spdcid != 0 && binding.offered.size() < kMaxOfferedIds &&
      std::ranges::count(binding.offered, pds.spdcid) == 0) {
    binding.offered.push_back(pds.spdcid);
  }
}

bool IdentityCheck::leave(const Sighting& frame) {
  const wire::Pds& pds = frame.pds;
  if (pds.is_nack()) return true;  // it echoes whatever ids it refuses
  // A sender can need credit before it has heard the target's id.
  if (pds.is_control(wire::kCtlCredit) && pds.spdcid == 0) return true;
  if (pds.is_control(wire::kCtlCreditRequest) && pds.dpdcid == 0) return true;
  const auto found = bindings_.find(pds.spdcid);
  const bool is_known = found != bindings_.end();
  if (pds.syn()) {
    const bool is_same = is_known && found->second.peer == frame.dst &&
                         found->second.start == pds.start_psn() && !found->second.has_ended;
    if (!is_same) rebind(frame);
  } else {
    const End end{frame.dst, pds.dpdcid};
    const bool is_bound =
        is_known && found->second.peer == frame.dst && found->second.peer_id == pds.dpdcid;
    const auto opener = openers_.find(end);
    const bool is_awaited = opener != openers_.end() && !opener->second.own_id;
    const bool is_offered = is_known && found->second.peer == frame.dst &&
                            std::ranges::count(found->second.offered, pds.dpdcid) != 0;
    if (is_known || opener != openers_.end()) judge_.count(rule::kWrongId);
    if (!is_bound && !is_offered && !is_awaited) {
      if (is_known && found->second.previous == end) return true;
      if (std::string fault = fault_of(frame); !fault.empty()) {
        judge_.report(frame, rule::kWrongId, std::move(fault));
        return false;
      }
    }
    if (!is_bound && !is_offered) rebind(frame);
    if (!is_bound && is_awaited) opener->second.own_id = pds.spdcid;
  }
  Binding& binding = bindings_[pds.spdcid];
  if (!pds.syn()) {
    binding.peer_id = pds.dpdcid;
    binding.offered.clear();
  }
  if (const auto psn = position_of(pds)) binding.latest[pds.is_ack() ? 1 : 0] = psn;
  binding.has_ended |= pds.is_control(wire::kCtlClose) || pds.is_control(wire::kCtlCloseRequest);
  return true;
}

void IdentityCheck::note_syn(const Sighting& syn) {
  const End end{syn.src, syn.pds.spdcid};
  const auto [opener, is_new] = openers_.try_emplace(end);
  if (opener->second.start != syn.pds.start_psn()) opener->second = {syn.pds.start_psn()};
  if (!is_new) return;
  opener_order_.push_back(end);
  if (opener_order_.size() <= max_openers_) return;
  openers_.erase(opener_order_.front());
  opener_order_.pop_front();
}

void IdentityCheck::rebind(const Sighting& frame) {
  Binding& binding = bindings_[frame.pds.spdcid];
  Binding fresh{.peer = frame.dst, .previous = binding.previous};
  if (binding.peer_id) fresh.previous = End{binding.peer, *binding.peer_id};
  if (frame.pds.syn()) fresh.start = frame.pds.start_psn();
  binding = std::move(fresh);
}

std::string IdentityCheck::fault_of(const Sighting& frame) const {
  const wire::Pds& pds = frame.pds;
  if (const auto found = bindings_.find(pds.spdcid);
      found != bindings_.end() && continues(found->second, frame)) {
    const Binding& binding = found->second;
    const std::size_t offers = binding.offered.size();
    // With no offer, or too many to keep, the right one can be unknown.
    const bool knows_id = binding.peer_id || (offers != 0 && offers != kMaxOfferedIds);
    if (binding.peer != frame.dst) {
      return fmt::format("id {} is connected to {}, not to {}", pds.spdcid,
                         binding.peer.to_string(), frame.dst.to_string());
    }
    if (knows_id) {
      return fmt::format("dpdcid is {}, but the peer's id is {}", pds.dpdcid,
                         binding.peer_id ? *binding.peer_id : binding.offered.front());
    }
  }
  const auto opener = openers_.find({frame.dst, pds.dpdcid});
  const std::optional<std::uint16_t> own_id =
      opener != openers_.end() ? opener->second.own_id : std::nullopt;
  if (!own_id || *own_id == pds.spdcid) return "";
  const Binding& binding = bindings_.at(*own_id);
  if (binding.peer != frame.dst || binding.peer_id != pds.dpdcid || !continues(binding, frame)) {
    return "";
  }
  return fmt::format("spdcid is {}, but the host's id is {}", pds.spdcid, *own_id);
}

bool IdentityCheck::continues(const Binding& binding, const Sighting& frame) const {
  if (binding.has_ended) return false;
  const std::optional<wire::Psn> psn = position_of(frame.pds);
  if (!psn) return sees_all_ && has_heard_;
  // Both directions begin at the same PSN, so until one has begun the other stands in for it.
  const std::size_t side = frame.pds.is_ack() ? 1 : 0;
  const std::optional<wire::Psn> latest =
      binding.latest[side] ? binding.latest[side] : binding.latest[1 - side];
  return latest && std::abs(std::int64_t{wire::psn_distance(*psn, *latest)}) <= kWidestWindow;
}

}  // namespace uenic::testbench
