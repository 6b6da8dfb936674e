// Receiver credit, which only the model has. Totals are in units of 256 bytes.
#include "tests/tlm/peer/rig.hpp"

namespace uenic::peer {
namespace {

/// 1.5 times the 4 Gb/s for 16 us that play_with_credit() sets.
constexpr std::uint32_t kFirstCreditBytes = 12'000;
/// A full packet from its entropy header to its trailer, and 40.
constexpr std::uint32_t kNominalBytes = 4 + 16 + 44 + kMtu + 4 + 40;

void play_with_credit(const std::function<void(Rig&, Peer&)>& story) {
  const auto tune = [](test::HostOptions& options) {
    options.settings.cc.algorithm = config::Algorithm::kRccc;
    options.settings.cc.base_rtt_ns.value = 16'000;
    options.settings.nic.line_rate_mbps = 4000;
    with_long_timeout(options);
  };
  play(story, tune, kModelOnly);
}

Packet with_target(Packet request, std::uint32_t ccc_id, std::uint32_t target) {
  request.type = request.type == kRod ? kRodCc : kRudCc;
  request.word = ccc_id << 24 | target;
  return request;
}

/// The total in the last of the grants that come.
std::uint32_t hear_grants(Peer& peer) {
  std::uint32_t total = 0;
  for (std::string text = peer.hear(50); text != "nothing"; text = peer.hear(50)) {
    CHECK(text == "credit");
    CHECK((peer.heard.word & 0xFF) == 0);
    CHECK(peer.heard.word >> 8 >= total);
    total = peer.heard.word >> 8;
  }
  return total;
}

/// How many requests come before the sender stops. Returns with any request for credit heard.
std::uint32_t hear_requests(Peer& peer) {
  std::uint32_t count = 0;
  while (peer.hear(8) != "nothing" && peer.heard.is_request()) ++count;
  return count;
}

TEST_CASE("A receiver grants credit by address and ccc_id, not by connection", "[peer][credit]") {
  play_with_credit([](Rig& /*rig*/, Peer& peer) {
    const auto open = [&peer](std::uint32_t own_id, std::uint32_t ccc_id, std::uint32_t target) {
      peer.pdc = {.own_id = own_id};
      CHECK(peer.ask(with_target(peer.request(0, no_op_of(7)), ccc_id, target)) ==
            "ack 0 cack 0: default 01 id 7 length 0");
      return hear_grants(peer);
    };
    // An idle receiver may run ahead of the target by a window, which is 47 units.
    const std::uint32_t first = open(5, 0xC1, 40);
    CHECK((first >= 40 && first <= 40 + 48));
    peer.send(peer.notice(kCreditRequest, 0xC1'000000 | 400));
    const std::uint32_t raised = hear_grants(peer);
    CHECK((raised >= 400 && raised <= 400 + 48));
    const Peer::Connection sharer = peer.pdc;

    CHECK(open(6, 0xC2, 40) == first);
    CHECK(open(7, 0xC1, 400) == 0);  // nothing new to grant
    peer.send(peer.notice(kCreditRequest, 0xC1'000000 | 400));
    CHECK(hear_grants(peer) == raised);

    // The account ends with its last connection.
    CHECK(peer.ask(peer.control(kClose, 1)) == "ack 1 cack 0");
    peer.pdc = sharer;
    CHECK(peer.ask(peer.control(kClose, 1)) == "ack 1 cack 0");
    CHECK(open(8, 0xC1, 40) == first);
  });
}

TEST_CASE("A sender spends its first credit, asks for more, and keeps to each grant",
          "[peer][credit]") {
  play_with_credit([](Rig& rig, Peer& peer) {
    rig.connect();
    rig.post(1, Operation::kWrite, 30 * kMtu);
    CHECK(peer.hear(8) == "rud-cc 0 clear -1 SYN: write SOM 0+1024/30720");
    const Packet first = peer.heard;
    CHECK(1 + hear_requests(peer) == kFirstCreditBytes / kNominalBytes + 1);
    const std::uint32_t target = peer.heard.word & 0xFFFFFF;
    CHECK((target >= kMtu / 256 && target <= kFirstCreditBytes / 256 + 5));
    peer.send(peer.success(10, 10, first.ses));
    CHECK(peer.hear(100) == "credit-request");
    CHECK(peer.heard.word >> 24 == first.word >> 24);
    CHECK((peer.heard.word & 0xFFFFFF) >= target);

    // It has overdrawn by 11 * 1132 - 12000 = 452 bytes, and sends while any credit is left.
    peer.send(peer.notice(kCredit, 12 << 8));
    CHECK(hear_requests(peer) == 3);
    peer.send(peer.notice(kCredit, 12 << 8));
    peer.send(peer.notice(kCredit, 5 << 8));
    CHECK(hear_requests(peer) == 0);

    Packet granting = with_sack(peer.success(13, 13, first.ses), 0);
    granting.word |= 1 << 28;
    granting.cc_state = std::uint64_t{21} << 40;
    peer.send(granting);
    CHECK(hear_requests(peer) == 2);

    peer.send(peer.notice(kCredit, 200 << 8));
    CHECK(hear_requests(peer) == 14);
    peer.send(peer.success(29, 29, first.ses));
    CHECK(rig.done() == "write 1 ok");
  });
}

TEST_CASE("A sender's unordered connections share an account, and no ordered one does",
          "[peer][credit]") {
  play_with_credit([](Rig& rig, Peer& peer) {
    std::vector<std::uint32_t> ccc_ids;
    for (const bool in_order : {false, true, false, true}) {
      peer.pdc = {};
      rig.connect(in_order);
      rig.post(1, Operation::kNoOp, 0);
      CHECK_THAT(peer.hear(), Catch::StartsWith(in_order ? "rod-cc 0" : "rud-cc 0"));
      ccc_ids.push_back(peer.heard.word >> 24);
      peer.send(peer.success(0, 0, peer.heard.ses));
      CHECK(rig.done() == "no-op 1 ok");
    }
    CHECK(ccc_ids[0] == ccc_ids[2]);
    CHECK(std::set(ccc_ids.begin(), ccc_ids.end()).size() == 3);
  });
}

}  // namespace
}  // namespace uenic::peer
