// The NIC as a target: control packets, NACKs, and the end of a connection.
#include "tests/tlm/peer/rig.hpp"

namespace uenic::peer {
namespace {

TEST_CASE("A target acknowledges the control packets that take a PSN", "[peer]") {
  play([](Rig& /*rig*/, Peer& peer) {
    for (const Control opener : {kNop, kNegotiation}) {
      peer.pdc = {.own_id = 5U + opener};
      CHECK(peer.ask(peer.control(opener, 0)) == "ack 0 cack 0");
      CHECK(peer.ask(peer.control(kNegotiation, 2)) == "ack 2 cack 0");
      CHECK(peer.ask(peer.control(kNop, 1)) == "ack 1 cack 2");
      CHECK(peer.ask(resent(peer.control(kNop, 1))) == "ack 1 cack 2 RETX");
      CHECK(peer.ask(peer.request(3, no_op_of(7))) == "ack 3 cack 3: default 01 id 7 length 0");
    }
  });
}

TEST_CASE("A target takes no PSN for the other control packets", "[peer]") {
  play([](Rig& /*rig*/, Peer& peer) {
    peer.pdc.start = 0xFFFFFFFF;  // so their PSN 0 is the next that it expects
    open_to_nic(peer);
    for (const Control type : {kClear, kClearRequest, kCredit, kCreditRequest}) {
      CHECK(peer.ask(peer.notice(type, peer.psn_of(0))) == "nothing");
    }
    CHECK(peer.ask(peer.control(kNop, 3)) == "ack 3 cack 0");
    Packet probe = peer.notice(kProbe, peer.psn_of(1));
    probe.half = 54321;
    CHECK(peer.ask(probe) == "ack of probe 54321 cack 0");
    const int sack_base = static_cast<std::int16_t>(peer.heard.word);
    CHECK(peer.heard.sack >> (1 - sack_base) == 0b100);

    Packet unassigned = peer.control(kNop, 1);
    unassigned.next = 12;
    CHECK(peer.ask(unassigned) == "nack 19 of 1");
    CHECK(peer.ask(peer.request(1, no_op_of(7))) == "ack 1 cack 1: default 01 id 7 length 0");
  });
}

TEST_CASE("A target opens no connection for a SYN that may not have one", "[peer]") {
  play([](Rig& rig, Peer& peer) {
    CHECK(peer.ask(peer.read_data(0, read_of(7, 100))) == "nack 0f of 0 from 0");
    for (const Control type : {kQuery, kClear, kClose, kCloseRequest, kProbe, kCreditRequest}) {
      CAPTURE(type);
      CHECK(peer.ask(peer.control(type, 0)) == "nack 0e of 0 from 0");
    }
    CHECK(rig.host.target_slots.empty());
  });
}

TEST_CASE("A target refuses a packet beyond its window, or of the other mode", "[peer]") {
  play([](Rig& /*rig*/, Peer& peer) {
    open_to_nic(peer);
    CHECK(peer.heard.word >> 16 == 2);  // cc_type 0, and an mpr of 256 packets
    CHECK(peer.ask(peer.request(257, write_of(7, 10))) == "nack 0b of 257");
    CHECK(peer.ask(peer.request(256, no_op_of(8))) == "ack 256 cack 0: default 01 id 8 length 0");
    Packet ordered = peer.request(1, write_of(9, 10));
    ordered.type = kRod;
    CHECK(peer.ask(ordered) == "nack 16 of 1 expects 1");
  });
}

TEST_CASE("An ordered target's NACKs say which PSN it expects", "[peer]") {
  play([](Rig& rig, Peer& peer) {
    peer.pdc = {.start = 1000, .is_ordered = true};
    open_to_nic(peer);
    CHECK(peer.ask(peer.request(2, write_of(8, 10, 100))) == "nack 0d of 2 expects 1");
    CHECK(peer.ask(peer.control(kNop, 3)) == "nack 0d of 3 expects 1");
    // A kept response holds cack_psn back, but not the PSN that is expected.
    CHECK(peer.ask(peer.request(1, with_bad_key(write_of(7, 10)))) ==
          "ack 1 cack 0 CLEAR: response 1c id 7 length 0");
    CHECK(peer.ask(peer.request(3, write_of(9, 10, 200))) == "nack 0d of 3 expects 2");
    CHECK(peer.ask(peer.request(900, write_of(9, 10, 200))) == "nack 0b of 900 expects 2");
    CHECK(peer.ask(resent(peer.request(2, write_of(8, 10, 100)))) ==
          "ack 2 cack 0 RETX: default 01 id 8 length 10");
    CHECK(rig.has_taken(kRegionAt + 100, content_of(8, 10)));
  });
}

TEST_CASE("A target frees a connection at its close, and refuses the close's repeat", "[peer]") {
  play([](Rig& rig, Peer& peer) {
    open_to_nic(peer);
    CHECK(peer.ask(peer.request(1, with_bad_key(write_of(7, 10)))) ==
          "ack 1 cack 0 CLEAR: response 1c id 7 length 0");
    CHECK(rig.host.target_slots.size() == 1);
    CHECK(peer.ask(peer.control(kClose, 2)) == "ack 2 cack 1");
    CHECK(rig.host.target_slots.empty());
    CHECK(peer.ask(resent(peer.control(kClose, 2))) == "nack 0e of 2 from 0");
    CHECK(peer.ask(peer.request(3, write_of(8, 10))) == "nack 0e of 3 from 0");
  });
}

TEST_CASE("A target does not deliver a late copy of a SYN after the close", "[peer]") {
  play([](Rig& rig, Peer& peer) {
    for (const std::uint64_t id : {1U, 2U, 3U}) rig.post_buffer(id, kLocalAt + 100 * id, 100);
    const Packet first = peer.request(0, send_of(7, 10));
    CHECK(peer.ask(first) == "ack 0 cack 0: default 01 id 7 length 10");
    CHECK(peer.ask(peer.control(kClose, 1)) == "ack 1 cack 0");
    CHECK(peer.ask(first) == "nack 0e of 0 from 0");
    CHECK(rig.done() == "receive 1 ok length 10");
    CHECK(rig.has_taken(kLocalAt + 100, content_of(7, 10)));

    // The id serves again at once with another start, and the copy harms neither use.
    peer.pdc = {.start = 0x20000 - 2};
    CHECK(peer.ask(peer.request(0, send_of(8, 10))) == "ack 0 cack 0: default 01 id 8 length 10");
    CHECK(peer.ask(first) == "nack 0e of -131072 from 0");
    CHECK(peer.ask(peer.control(kClose, 1)) == "ack 1 cack 0");
    Rig::pass_us(150);
    CHECK(peer.ask(first) == "nack 0e of -131072 from 0");
    CHECK(rig.done() == "receive 2 ok length 10");
    CHECK(rig.has_taken(kLocalAt + 200, content_of(8, 10)));
  });
}

TEST_CASE("A target refuses a SYN with another start for an open connection", "[peer]") {
  play([](Rig& /*rig*/, Peer& peer) {
    Packet other = peer.request(1, write_of(7, 10));
    other.dpdcid = 0;
    open_to_nic(peer);
    CHECK(peer.ask(other) == "nack 15 of 1 from 0");
    CHECK(peer.ask(peer.request(1, no_op_of(8))) == "ack 1 cack 1: default 01 id 8 length 0");
  });
}

TEST_CASE("A full target refuses a SYN, and asks another initiator to close", "[peer]") {
  play([](Rig& rig, Peer& peer) {
    std::vector<Peer::Connection> open;
    for (std::uint32_t id = 1; peer.heard.type != kNack; ++id) {
      REQUIRE(id <= 1025);
      open.push_back(peer.pdc);
      peer.pdc = {.own_id = id};
      peer.ask(peer.control(kNop, 0));
    }
    const Peer::Connection refused = peer.pdc;
    CHECK(peer.heard.half >> 8 == 0x04);
    CHECK(peer.heard.spdcid == 0);
    peer.pdc = open.back();
    CHECK_THAT(peer.hear(), Catch::StartsWith("ack 0 cack 0 CLOSE"));
    peer.pdc = open.at(peer.heard.dpdcid);
    CHECK(peer.ask(peer.control(kClose, 1)) == "ack 1 cack 0");
    Rig::pass_us(210);  // for late copies of its SYN
    peer.pdc = refused;
    CHECK(peer.ask(resent(peer.control(kNop, 0))) == "ack 0 cack 0 RETX");
    CHECK(rig.host.target_slots.size() == refused.own_id - 1);
  });
}

}  // namespace
}  // namespace uenic::peer
