#include <catch2/catch.hpp>
#include <vector>

#include "tlm/roce/requester.hpp"
#include "tlm/roce/responder.hpp"

namespace uenic::roce {
namespace {

/// Both ends of a connection with a WRITE of six packets posted, whose PSNs wrap after the second.
struct Connection {
  static constexpr PsnSpace kPsns{0xFF'FFFE};
  static constexpr std::uint32_t kBytes = 6 * 4096;

  explicit Connection(const RecoveryConfig& recovery = {}) : config{.recovery = recovery} {
    buffers.regions[9] = {1'000'000, kBytes};
    requester.post({.id = 1, .bytes = kBytes, .key = 9});
  }

  std::vector<Outgoing> send_all() {
    std::vector<Outgoing> sent;
    while (requester.can_send()) sent.push_back(requester.send(0));
    return sent;
  }
  Responder::Response deliver(const Outgoing& packet) {
    Responder::Response response = responder.on_request(packet.headers, packet.bytes);
    if (response.acknowledge) requester.on_acknowledge(*response.acknowledge, 0);
    return response;
  }

  NicConfig config;
  Buffers buffers;
  Requester requester{config, kPsns};
  Responder responder{4096, kPsns, buffers, 0};
};

TEST_CASE("A gap draws one NAK, and the sender goes back to it", "[roce][wrap]") {
  Connection connection;
  const std::vector<Outgoing> sent = connection.send_all();
  REQUIRE(sent.size() == 6);
  CHECK(sent[0].headers.bth.opcode == 0x06);
  CHECK(sent[1].headers.bth.opcode == 0x07);
  CHECK(sent[5].headers.bth.opcode == 0x08);
  connection.deliver(sent[0]);
  CHECK(connection.deliver(sent[1]).address == 1'004'096);

  const Responder::Response nak = connection.deliver(sent[3]);
  CHECK_FALSE(nak.address);
  CHECK(nak.acknowledge.value().aeth.value().syndrome == 0x60);
  CHECK(nak.acknowledge.value().bth.psn == 0);
  CHECK_FALSE(connection.deliver(sent[4]).acknowledge);
  CHECK_FALSE(connection.deliver(sent[5]).acknowledge);

  const std::vector<Outgoing> resent = connection.send_all();
  REQUIRE(resent.size() == 4);
  CHECK(resent[0].label == wire::Label{.attempt = 1, .packet = 2, .is_data = true});
  CHECK_FALSE(connection.requester.take_completion(0));
  for (const Outgoing& packet : resent) CHECK(connection.deliver(packet).address);
  CHECK(connection.requester.take_completion(0).value().status == host::Status::kOk);

  const Responder::Response duplicate = connection.deliver(sent[3]);
  CHECK_FALSE(duplicate.address);
  CHECK(duplicate.acknowledge.value().bth.psn == 3);
}

TEST_CASE("A queue pair fails only once its retries are used up", "[roce]") {
  Connection connection({.retry_count = 2});
  const std::vector<Outgoing> sent = connection.send_all();
  CHECK(connection.requester.deadline() == 67'108'864'000);  // 4.096 us * 2^14
  for (int retry = 0; retry < 2; ++retry) {
    connection.requester.on_timeout(0);
    REQUIRE(connection.send_all().size() == 6);
  }
  SECTION("with no progress") {
    connection.requester.on_timeout(0);
    CHECK(connection.requester.take_completion(0).value().status == host::Status::kRetryCount);
  }
  SECTION("progress restores them") {
    for (std::size_t packet = 0; packet < 4; ++packet) connection.deliver(sent[packet]);
    connection.requester.on_timeout(0);
    CHECK(connection.send_all().size() == 2);
  }
}

TEST_CASE("In the tutorial's mode a gap stops the queue pair, and the message starts over",
          "[roce]") {
  Connection connection({.mode = Recovery::kQpError});
  const std::vector<Outgoing> sent = connection.send_all();
  connection.deliver(sent[0]);
  connection.deliver(sent[2]);
  REQUIRE(connection.requester.awaits_reset());
  CHECK(connection.send_all().empty());
  CHECK(connection.requester.deadline() == 5000 * sim::kMicrosecond);

  const Requester::Restart restart = connection.requester.reset(connection.responder.taken_pkts());
  connection.responder.reset(restart.psns, restart.packet);
  CHECK(restart.placed_again == 1);
  CHECK_FALSE(connection.deliver(sent[0]).address);  // a straggler
  const std::vector<Outgoing> again = connection.send_all();
  REQUIRE(again.size() == 6);
  for (const Outgoing& packet : again) CHECK(connection.deliver(packet).address);
  CHECK(connection.requester.take_completion(0).value().status == host::Status::kOk);
}

TEST_CASE("A WRITE beyond its region is refused", "[roce]") {
  Connection connection;
  connection.buffers.regions[9].bytes -= 1;
  CHECK(connection.deliver(connection.send_all()[0]).acknowledge.value().aeth.value().syndrome ==
        0x62);
  CHECK(connection.requester.take_completion(0).value().status == host::Status::kRefused);
}

}  // namespace
}  // namespace uenic::roce
