#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <utility>

#include "tlm/wire/parse.hpp"

namespace uenic::app {

/// The ids that the captured NIC gave to the connections which its peers opened, as its ACKs show.
class TargetIds {
 public:
  void add_ack(const wire::ParsedFrame& ack, std::uint64_t frame) {
    std::deque<Use>& uses = uses_[{ack.ip.dst, ack.pds.dpdcid}];
    const wire::Psn cack_psn = ack.pds.cack_psn;
    if (uses.empty() || uses.back().pdcid != ack.pds.spdcid ||
        !is_near(cack_psn, uses.back().latest_cack_psn)) {
      uses.push_back({.pdcid = ack.pds.spdcid, .first_cack_psn = cack_psn});
    }
    uses.back().latest_cack_psn = cack_psn;
    uses.back().latest_frame = frame;
  }

  /// By the first ACK behind this SYN that fits it. SYNs must be asked about in their order.
  std::optional<std::uint16_t> find(const wire::ParsedFrame& syn, std::uint64_t frame) {
    const auto entry = uses_.find({syn.ip.src, syn.pds.spdcid});
    if (entry == uses_.end()) return std::nullopt;
    std::deque<Use>& uses = entry->second;
    while (uses.size() > 1 && uses.front().latest_frame < frame) uses.pop_front();
    const auto use = std::ranges::find_if(uses, [&](const Use& candidate) {
      return candidate.latest_frame > frame && is_near(candidate.first_cack_psn, syn.pds.psn);
    });
    return use == uses.end() ? std::nullopt : std::optional(use->pdcid);
  }

 private:
  struct Use {
    std::uint16_t pdcid = 0;
    wire::Psn first_cack_psn = 0;
    wire::Psn latest_cack_psn = 0;
    std::uint64_t latest_frame = 0;
  };

  /// As near as an ACK's offsets reach.
  static bool is_near(wire::Psn a, wire::Psn b) { return a - b + 0x8000 < 0x10000; }

  std::map<std::pair<wire::IpAddress, std::uint16_t>, std::deque<Use>> uses_;  // by the peer's id
};

}  // namespace uenic::app
