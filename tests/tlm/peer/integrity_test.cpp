// Packets that are damaged, or not from the connection's peer, change nothing.
#include "tests/tlm/peer/rig.hpp"

namespace uenic::peer {
namespace {

/// Sends the packet with each kind of damage; the NIC must count each, and answer none.
void send_damaged(Rig& rig, Peer& peer, const Packet& packet) {
  const Bytes good = encode(packet);
  const auto check_dropped = [&](const Bytes& frame, const model::Register& cause) {
    CAPTURE(cause.name, packet.type, packet.next);
    const std::uint32_t before = rig.counter(cause);
    CHECK(peer.ask(frame) == "nothing");
    CHECK(rig.counter(cause) == before + 1);
  };
  const auto flipped = [&good](std::size_t at) {
    Bytes frame = good;
    frame[at] ^= 1;
    return frame;
  };
  const std::size_t ip_length = std::size_t{good[kIpAt + 2]} << 8 | good[kIpAt + 3];
  const std::size_t end = kIpAt + ip_length;
  for (const std::size_t at : {kPdsAt - 3, kPdsAt + 7, end - 5, end - 4, end - 1}) {
    check_dropped(flipped(at), model::reg::kRxBadCrc);
  }
  check_dropped(flipped(kIpAt + 8), model::reg::kRxBadChecksum);
  Bytes longer_than_frame = good;
  set_ip_length(longer_than_frame, good.size() - kIpAt + 1);
  check_dropped(longer_than_frame, model::reg::kRxCutFrame);
}

Bytes trimmed(Packet packet, std::uint32_t dscp) {
  packet.dscp = dscp;
  Bytes frame = encode(packet);
  frame.resize(kIpAt + 20 + 24);
  set_ip_length(frame, 20 + 24);
  frame.resize(60);
  return frame;
}

TEST_CASE("The scripted peer's CRC has the standard check value", "[peer]") {
  CHECK(crc32c(Bytes{'1', '2', '3', '4', '5', '6', '7', '8', '9'}) == 0xE3069283);
}

TEST_CASE("A target drops damaged requests and control packets in silence", "[peer]") {
  play([](Rig& rig, Peer& peer) {
    send_damaged(rig, peer, peer.request(0, write_of(7, 100)));
    CHECK(rig.host.target_slots.empty());
    open_to_nic(peer);
    send_damaged(rig, peer, peer.request(1, write_of(7, kMtu)));
    send_damaged(rig, peer, peer.control(kClose, 1));

    Packet without_ses = peer.control(kNop, 1);
    without_ses.next = kRequestHeader;
    Bytes too_short = encode(without_ses);
    too_short[kPdsAt] = kRud << 3 | kRequestHeader >> 1;
    CHECK(peer.ask(too_short) == "nothing");
    CHECK(rig.counter(model::reg::kRxBadLength) == 1);

    // Switches rewrite the ECN field and the TTL, which the CRC leaves out.
    Bytes forwarded = encode(peer.request(1, write_of(8, 100, 2000)));
    forwarded[kIpAt + 1] |= 2;
    --forwarded[kIpAt + 8];
    set_ip_length(forwarded, forwarded.size() - kIpAt);
    CHECK(peer.ask(forwarded) == "ack 1 cack 1: default 01 id 8 length 100");
    CHECK(rig.has_taken(kRegionAt + 2000, content_of(8, 100)));
  });
}

TEST_CASE("An initiator takes no damaged ACK or NACK", "[peer]") {
  play(
      [](Rig& rig, Peer& peer) {
        open_from_nic(rig, peer);
        rig.post(1, Operation::kWrite, 100);
        CHECK(peer.hear() == "rud 1 clear 0: write SOM EOM 0+100/100");
        const Packet ack = peer.success(1, 1, peer.heard.ses);
        send_damaged(rig, peer, ack);
        send_damaged(rig, peer, peer.ack(1, 1));
        send_damaged(rig, peer, peer.nack(0x0E, 1));
        CHECK(rig.done() == "nothing");
        peer.send(ack);
        CHECK(rig.done() == "write 1 ok");
      },
      with_long_timeout);
}

TEST_CASE("A trimmed request draws a NACK without a CRC, and other trimmed packets nothing",
          "[peer]") {
  play([](Rig& rig, Peer& peer) {
    CHECK(peer.ask(trimmed(peer.request(0, write_of(7, 100)), 8)) == "nack 01 of 0 from 0");
    CHECK(rig.host.target_slots.empty());
    open_to_nic(peer);
    CHECK(peer.ask(trimmed(peer.request(1, write_of(7, 100)), 16)) == "nack 02 of 1");
    CHECK(peer.ask(trimmed(peer.control(kClose, 1), 8)) == "nothing");
    CHECK(peer.ask(peer.request(1, no_op_of(7))) == "ack 1 cack 1: default 01 id 7 length 0");

    open_from_nic(rig, peer);
    rig.post(1, Operation::kRead, 16);
    CHECK(peer.hear() == "rud 1 clear 0: read SOM EOM 0+0/16");
    const Ses read = peer.heard.ses;
    CHECK(peer.ask(trimmed(peer.short_data(1, 0, read), 8)) == "nothing");
    CHECK(peer.hear(kTimeoutUs + 2) == "rud 1 clear 0 RETX: read SOM EOM 0+0/16");
    CHECK(peer.ask(peer.short_data(1, 0, read)) == "clear to 1");
    CHECK(rig.done() == "read 1 ok");
    CHECK(rig.has_taken(kLocalAt, content_of(read.id, 16)));
  });
}

TEST_CASE("A target refuses a packet with a wrong id or from a wrong address", "[peer]") {
  play([](Rig& rig, Peer& peer) {
    open_to_nic(peer);
    for (const Packet& good : {peer.request(1, write_of(7, 100)), peer.control(kClose, 1)}) {
      Packet packet = good;
      packet.dpdcid ^= 1;
      CHECK(peer.ask(packet) == "nack 0e of 1 from 0");
      packet.dpdcid = 0;
      CHECK(peer.ask(packet) == "nack 0e of 1 from 0");
      packet = good;
      packet.spdcid = 6;
      CHECK(peer.ask(packet) == "nack 0f of 1 to id 6");
      packet = good;
      packet.address = kStrangerIp;
      CHECK(peer.ask(packet) == "nack 0f of 1 to a stranger");
    }
    CHECK(rig.counter(model::reg::kRxUnknownRequests) == 4);
    CHECK(rig.counter(model::reg::kRxMismatchedRequests) == 4);
    CHECK(peer.ask(peer.request(1, no_op_of(8))) == "ack 1 cack 1: default 01 id 8 length 0");
  });
}

TEST_CASE("An initiator takes no ACK, NACK or READ data from a stranger", "[peer]") {
  play([](Rig& rig, Peer& peer) {
    rig.connect();
    rig.post(1, Operation::kWrite, 100);
    CHECK(peer.hear() == "rud 0 clear -1 SYN: write SOM EOM 0+100/100");
    Packet first = peer.success(0, 0, peer.heard.ses);
    first.address = kStrangerIp;
    peer.send(first);
    CHECK(rig.done() == "nothing");
    first.address = kPeerIp;
    peer.send(first);
    CHECK(rig.done() == "write 1 ok");

    rig.post(2, Operation::kRead, 100);
    CHECK(peer.hear() == "rud 1 clear 0: read SOM EOM 0+0/100");
    const Ses read = peer.heard.ses;
    for (const Packet& good : {peer.refusal(1, 0, read, 0x1C), peer.nack(0x0E, 1),
                               peer.read_data(0, read), peer.control(kCloseRequest, 0)}) {
      const bool draws_nack = good.type == kRud || good.type == kControl;
      Packet packet = good;
      packet.spdcid = 6;
      CHECK(peer.ask(packet) == (draws_nack ? "nack 0f of 0 to id 6" : "nothing"));
      packet = good;
      packet.address = kStrangerIp;
      CHECK(peer.ask(packet) == (draws_nack ? "nack 0f of 0 to a stranger" : "nothing"));
    }
    CHECK(rig.counter(model::reg::kRxWrongPeer) == 1 + 4);
    CHECK(rig.counter(model::reg::kRxMismatchedRequests) == 4);
    peer.send(peer.success(1, 1, read));
    CHECK(rig.done() == "nothing");
  });
}

TEST_CASE("An initiator takes no new request and no close on its return direction", "[peer]") {
  play([](Rig& rig, Peer& peer) {
    open_from_nic(rig, peer);
    CHECK(peer.ask(peer.request(0, write_of(7, 100))) == "nack 0f of 0");
    CHECK(peer.ask(peer.control(kClose, 0)) == "nack 0f of 0");
    CHECK(peer.ask(peer.control(kNop, 0)) == "ack 0 cack 0");
  });
}

TEST_CASE("A NIC's two roles share one space of ids", "[peer]") {
  play([](Rig& rig, Peer& peer) {
    open_from_nic(rig, peer);
    const Peer::Connection outbound = peer.pdc;
    peer.pdc = {.own_id = outbound.nic_id};
    open_to_nic(peer);
    CHECK(peer.pdc.nic_id != outbound.nic_id);
    CHECK(peer.ask(peer.control(kClose, 1)) == "ack 1 cack 0");
    peer.pdc = outbound;
    rig.post(1, Operation::kNoOp, 0);
    CHECK(peer.hear() == "rud 1 clear 0: no-op SOM EOM 0+0/0");
    peer.send(peer.success(1, 1, peer.heard.ses));
    CHECK(rig.done() == "no-op 1 ok");
  });
}

}  // namespace
}  // namespace uenic::peer
