#include "tlm/blocks/transmit/packet_builder.hpp"

#include <algorithm>

#include "tlm/blocks/routes.hpp"
#include "tlm/blocks/wrapping_time.hpp"
#include "uenic/model/inputs.hpp"

namespace uenic::model {
namespace {

constexpr std::uint8_t flag_if(bool condition, std::uint8_t flag) { return condition ? flag : 0; }

wire::PdsType request_type(bool extended, bool in_order) {
  using enum wire::PdsType;
  if (extended) return in_order ? kRodCcRequest : kRudCcRequest;
  return in_order ? kRodRequest : kRudRequest;
}

}  // namespace

void PacketBuilder::follow(const Txn& write) {
  const std::uint32_t address = write.ev.address;
  const std::uint32_t data = write.ev.data;
  Route& route = staged_.route;
  if (write.ev.kind == EventKind::kOpen) {
    connections_[write.lookup.slot] = staged_;
  } else if (reg::kConnIds.holds(address)) {
    staged_.pdcid = static_cast<std::uint16_t>(reg::kConnIdsPdcid.of(data));
    route.entropy = static_cast<std::uint16_t>(reg::kConnIdsEntropy.of(data));
  } else if (reg::kConnPeerMac.holds(address)) {
    set_half(route.mac, false, data);
  } else if (reg::kConnPeer.holds(address)) {
    set_half(route.mac, true, reg::kConnPeerMacHigh.of(data));
    route.vlan_count = static_cast<std::uint8_t>(std::min(reg::kConnPeerVlanCount.of(data), 2U));
    route.is_v6 = reg::kConnPeerIsV6.of(data) != 0;
    route.native = reg::kConnPeerNative.of(data) != 0;
  } else if (reg::kConnVlan.holds(address)) {
    set_half(route.vlan_tags, reg::kConnVlan.index(address) == 0, data);
  } else if (reg::kConnPeerIp.holds(address)) {
    const std::uint32_t word = reg::kConnPeerIp.index(address);
    set_half(word < 2 ? route.ip_low : route.ip_high, word % 2 == 1, data);
  }
}

void PacketBuilder::process(Outgoing& outgoing) {
  if (outgoing.txn != nullptr) {
    build_packet(*outgoing.txn, outgoing.frame.headers);
  } else {
    build_reply(*outgoing.receipt, outgoing.frame.headers);
  }
  outgoing.frame.measure(config_.crc_enable);
}

void PacketBuilder::build_packet(const Txn& txn, wire::Packet& packet) {
  const Connection& connection = connections_[txn.lookup.slot];
  const bool syn = !txn.sack.knows_peer;
  const auto ahead = static_cast<std::uint16_t>(emitted_psn(txn) - txn.sack.base_psn);
  address_along(connection.route, config_, packet);
  packet.entropy = static_cast<std::uint16_t>((packet.entropy & ~txn.path.mask) | txn.path.value);
  if (!is_fetched(txn)) return build_errand(txn, connection.pdcid, packet);

  wire::Pds& pds = packet.pds;
  pds.flags = flag_if(pds.is_control() && txn.sack.in_order, wire::kFlagOrdered) |
              flag_if(txn.ev.retx, wire::kFlagRetx) |
              flag_if(txn.schedule.ack_request, wire::kFlagAckRequest) |
              flag_if(syn, wire::kFlagSyn);
  pds.psn = emitted_psn(txn);
  pds.spdcid = connection.pdcid;
  // Until the first ACK the window starts with the connection's first packet.
  (syn ? pds.psn_offset : pds.dpdcid) = syn ? ahead : txn.sack.peer_pdcid;
  if (pds.is_control()) {
    packet.ip.dscp = config_.dscp_control;
    return;
  }
  packet.ip.dscp = config_.dscp_request;
  packet.ip.ecn = wire::kEcnCapable;
  pds.type = request_type(config_.extension_enable, txn.sack.in_order);
  pds.clear_psn_offset = static_cast<std::int16_t>(-1 - ahead);
  if (config_.extension_enable) pds.req_cc_state = txn.ev.now_ns + config_.clock_offset_ns;
}

void PacketBuilder::build_errand(const Txn& txn, std::uint16_t pdcid, wire::Packet& packet) const {
  const SackResult& sack = txn.sack;
  packet.ip.dscp = config_.dscp_control;
  wire::Pds& pds = packet.pds;
  pds = {.type = wire::PdsType::kControl,
         .flags = flag_if(sack.in_order, wire::kFlagOrdered),
         .spdcid = pdcid,
         .dpdcid = sack.peer_pdcid};
  if (txn.schedule.errand == Errand::kClear) {
    pds.next_hdr = wire::kCtlClear;
    pds.payload = sack.base_psn - 1;
    return;
  }
  pds.flags |= wire::kFlagAckRequest;
  if (txn.schedule.errand == Errand::kQuery) {
    pds.next_hdr = wire::kCtlAckRequest;
    pds.psn = sack.base_psn;
    return;
  }
  // In the class of the data, so that it overtakes none of that in a queue which they share.
  packet.ip.dscp = config_.dscp_request;
  pds.next_hdr = wire::kCtlProbe;
  pds.probe_opaque = static_cast<std::uint16_t>(txn.ev.now_ns >> kProbeTimeShift);
  pds.payload = sack.base_psn;
  if (sack.knows_peer) return;
  pds.flags |= wire::kFlagSyn;
  pds.psn = sack.base_psn;  // until the first ACK, that is the connection's first
}

void PacketBuilder::build_reply(const Receipt& receipt, wire::Packet& packet) const {
  const Reply& reply = receipt.reply;
  address_along(receipt.route, config_, packet);
  packet.ip.dscp = config_.dscp_control;

  wire::Pds& pds = packet.pds;
  pds.flags = flag_if(reply.marked, wire::kFlagMarked) | flag_if(reply.retx, wire::kFlagRetx) |
              flag_if(reply.probe, wire::kFlagProbe) | flag_if(reply.rudi, wire::kFlagNackRudi) |
              flag_if(reply.asks_clear, wire::kFlagRequestClear) |
              flag_if(reply.asks_close, wire::kFlagRequestClose);
  pds.spdcid = reply.spdcid;
  pds.dpdcid = reply.dpdcid;
  if (reply.nack_code != 0) {
    pds.type = wire::PdsType::kNack;
    pds.nack_code = reply.nack_code;
    pds.nack_psn = reply.psn;
    pds.payload = reply.expected_psn;
    return;
  }
  pds.type = config_.extension_enable ? wire::PdsType::kAckCcx : wire::PdsType::kAckCc;
  pds.ack_psn_offset = static_cast<std::int16_t>(reply.ack_offset);
  pds.cack_psn = reply.psn;
  pds.mpr = mpr_;
  pds.sack_psn_offset = static_cast<std::int16_t>(reply.sack_offset);
  pds.sack_bitmap = reply.sack_bitmap;
  pds.service_time = reply.service_time;
  pds.rcvd_bytes = reply.rcvd_bytes;
  pds.ooo_count = reply.ooo_count;
  if (!config_.extension_enable) return;
  pds.cc_type = wire::kCcxTypeExtension;
  pds.ext_version = wire::kExtensionVersion;
  pds.echo_valid = reply.echo_valid;
  pds.ce_count = reply.ce_count;
  pds.pkt_count = reply.pkt_count;
  pds.rtt_echo = reply.rtt_echo;
}

}  // namespace uenic::model
