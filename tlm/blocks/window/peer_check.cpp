#include "tlm/blocks/window/peer_check.hpp"

#include <utility>

#include "tlm/blocks/routes.hpp"
#include "uenic/model/inputs.hpp"

namespace uenic::model {

void PeerCheck::stage(const Event& write) {
  if (reg::kConnPeer.holds(write.address)) staged_.is_v6 = reg::kConnPeerIsV6.of(write.data) != 0;
  if (!reg::kConnPeerIp.holds(write.address)) return;
  const std::uint32_t word = reg::kConnPeerIp.index(write.address);
  set_half(word < 2 ? staged_.low : staged_.high, word % 2 == 1, write.data);
  is_staged_ |= word == 0;
}

Verdict PeerCheck::judge(const Event& event, const Peer& peer) {
  if (!is_frame(event.kind)) return Verdict::kAccepted;
  if (event.kind == EventKind::kRequest) {
    // What the opener of a connection sends is ack_generator's alone, but for a request to clear.
    if (peer.answers && !event.clear_asked) return Verdict::kUnknownConnection;
    if (!peer.has_address || !event.may_return) return Verdict::kWrongPeer;
  }
  const bool has_no_id = event.kind == EventKind::kNack && event.peer_pdcid == 0;
  const bool is_stranger = (peer.has_address && event.source != peer.address) ||
                           (peer.has_pdcid && event.peer_pdcid != peer.pdcid && !has_no_id);
  return is_stranger ? Verdict::kWrongPeer : Verdict::kAccepted;
}

void PeerCheck::apply(const Event& event, Peer& peer, SackResult& result) {
  if (event.kind == EventKind::kOpen) {
    peer = {.address = staged_.is_v6 ? staged_ : Address{.low = staged_.low & 0xFFFFFFFF},
            .start_psn = event.psn - reg::kConnOpenHistory.of(event.data),
            .has_address =
                std::exchange(is_staged_, false) || reg::kConnOpenScheduled.of(event.data) != 0};
  } else if (event.kind == EventKind::kAck || event.kind == EventKind::kRequest) {
    peer.has_pdcid = true;
    peer.pdcid = event.peer_pdcid;
    result.first_return =
        event.kind == EventKind::kRequest && !std::exchange(peer.has_returned, true);
  } else if (reg::kConnJoin.holds(event.address)) {
    peer.has_pdcid = true;
    peer.pdcid = static_cast<std::uint16_t>(reg::kConnJoinPeerPdcid.of(event.data));
    peer.answers = reg::kConnJoinAnswers.of(event.data) != 0;
  } else if (orders(event, reg::kConnOrderClosing)) {
    peer.closing = true;
  }
  result.knows_peer = peer.has_pdcid;
  result.peer_pdcid = peer.pdcid;
  result.closing = peer.closing;
  result.start_psn = peer.start_psn;
}

}  // namespace uenic::model
