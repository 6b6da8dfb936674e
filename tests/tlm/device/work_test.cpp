// What a driver gets of a Device.
#include <catch2/catch.hpp>
#include <random>

#include "tests/tlm/device/driver_steps.hpp"
#include "tlm/sim/access.hpp"

namespace uenic::test {
namespace {

TEST_CASE("A device's WRITE changes just its bytes, whatever its size", "[device]") {
  DevicePair pair;
  pair.connect(200'000);
  pair.alice.put_long(UENIC_DEVICE_OFFSET, 7);
  store_pattern(pair.alice, kLocalBuffer, 200'000);
  for (const std::uint32_t bytes : {0U, 1U, 4096U, 4097U, 199'993U}) {
    CAPTURE(bytes);
    post_remote(pair.alice, UENIC_DEVICE_POST_WRITE, bytes);
    pop_completion(pair.alice, UENIC_DEVICE_POST_WRITE, UENIC_DEVICE_DONE, bytes);
    CHECK(holds_only_pattern(pair.bob, DevicePair::kRegion + 7, bytes));
    CHECK(!pair.alice.irq.read());
  }
  CHECK(pair.bob.get(UENIC_DEVICE_COMPLETIONS) == 0);
  // The destination's MAC address, and then the source's.
  const PlatformHost::Bytes& frame = pair.alice.sent.front().bytes;
  CHECK(PlatformHost::Bytes(frame.begin(), frame.begin() + 12) ==
        PlatformHost::Bytes{2, 0, 0, 0, 0, 2, 2, 0, 0, 0, 0, 1});
}

TEST_CASE("A device READs in order over IPv6, into a slow memory", "[device]") {
  DevicePair pair(/*is_v6=*/true);
  pair.alice.memory_time = {3, sc_core::SC_US};
  pair.connect(10'000, UENIC_DEVICE_PEER_IPV6 | UENIC_DEVICE_PEER_IN_ORDER);
  store_pattern(pair.bob, DevicePair::kRegion, 10'000);
  post_remote(pair.alice, UENIC_DEVICE_POST_READ, 10'000);
  REQUIRE(pair.alice.await_interrupt());
  CHECK(holds_only_pattern(pair.alice, kLocalBuffer, 10'000));
  pop_completion(pair.alice, UENIC_DEVICE_POST_READ, UENIC_DEVICE_DONE, 10'000);
}

TEST_CASE("Neither device completes a SEND before a slow memory has its data", "[device]") {
  DevicePair pair;
  // Longer than a round trip and the first timeout, so packets are also resent meanwhile.
  pair.bob.memory_time = {15, sc_core::SC_US};
  pair.connect(0);
  store_pattern(pair.alice, kLocalBuffer, 9000);
  for (PlatformHost* const watched : {&pair.alice, &pair.bob}) {
    std::ranges::fill(pair.bob.memory, 0);
    REQUIRE(pair.bob.command(UENIC_DEVICE_POST_RECEIVE, 0xFFFFFF, 64, 20'000) ==
            UENIC_DEVICE_ACCEPTED);
    REQUIRE(pair.alice.command(UENIC_DEVICE_POST_SEND, 0xFFFFFF, kLocalBuffer, 9000) ==
            UENIC_DEVICE_ACCEPTED);
    REQUIRE(watched->await_interrupt());
    CHECK(holds_only_pattern(pair.bob, 64, 9000));
    pop_completion(pair.bob, UENIC_DEVICE_POST_RECEIVE, UENIC_DEVICE_DONE, 9000);
    pop_completion(pair.alice, UENIC_DEVICE_POST_SEND, UENIC_DEVICE_DONE, 9000);
  }
}

TEST_CASE("A device's frames leave at the line rate", "[device]") {
  DevicePair pair(false, {.line_rate_mbps = 100'000});
  pair.connect(8 * 4096);
  post_remote(pair.alice, UENIC_DEVICE_POST_WRITE, 8 * 4096);
  REQUIRE(pair.alice.await_interrupt());
  const auto& sent = pair.alice.sent;
  REQUIRE(sent.size() == 8);
  for (std::size_t i = 1; i < sent.size(); ++i) {
    // A byte takes 80 ps; the FCS, preamble and gap add 24. A frame may wait for a clock edge.
    const std::uint64_t least_ps = (sent[i].bytes.size() + 24) * 80;
    CHECK((sent[i].time - sent[i - 1].time).value() >= least_ps);
    CHECK((sent[i].time - sent[i - 1].time).value() < least_ps + 2000);
  }
}

TEST_CASE("On a dead cable each of a device's requests times out", "[device]") {
  DevicePair pair;
  pair.alice.peer = nullptr;
  pair.connect(100);
  post_remote(pair.alice, UENIC_DEVICE_POST_WRITE, 10);
  post_remote(pair.alice, UENIC_DEVICE_POST_WRITE, 20);
  pop_completion(pair.alice, UENIC_DEVICE_POST_WRITE, UENIC_DEVICE_TIMED_OUT, 10);
  CHECK(pair.alice.irq.read());
  pair.alice.put(UENIC_DEVICE_IRQ_ENABLE, 0);
  CHECK(!pair.alice.irq.read());
  pop_completion(pair.alice, UENIC_DEVICE_POST_WRITE, UENIC_DEVICE_TIMED_OUT, 20);
  const auto& sent = pair.alice.sent;
  const auto is_oldest = [&](const auto& one) { return one.bytes.size() == sent[0].bytes.size(); };
  CHECK(std::ranges::count_if(sent, is_oldest) == 1 + 7);  // with seven retries
  CHECK(!pair.alice.await_interrupt());
}

TEST_CASE("A device refuses a WRITE outside its region, or to one that is withdrawn", "[device]") {
  DevicePair pair;
  store_pattern(pair.alice, kLocalBuffer, 101);
  for (const std::uint32_t bytes : {101U, 100U}) {
    pair.connect(100);
    if (bytes == 100) REQUIRE(pair.bob.command(UENIC_DEVICE_WITHDRAW) == UENIC_DEVICE_ACCEPTED);
    post_remote(pair.alice, UENIC_DEVICE_POST_WRITE, bytes);
    pop_completion(pair.alice, UENIC_DEVICE_POST_WRITE, UENIC_DEVICE_REFUSED, bytes);
  }
  CHECK(holds_only_pattern(pair.bob, 0, 0));
}

TEST_CASE("A device's command that makes no sense has a result, and no effect", "[device]") {
  DevicePair pair;
  PlatformHost& host = pair.alice;
  CHECK(host.command(0) == UENIC_DEVICE_BAD_COMMAND);
  CHECK(host.command(UENIC_DEVICE_CANCEL + 1) == UENIC_DEVICE_BAD_COMMAND);
  CHECK(host.command(UENIC_DEVICE_PEER_WRITE) == UENIC_DEVICE_BAD_COMMAND);
  CHECK(host.command(UENIC_DEVICE_CANCEL) == UENIC_DEVICE_BAD_CONNECTION);
  CHECK(host.command(UENIC_DEVICE_POST_NO_OP) == UENIC_DEVICE_BAD_CONNECTION);
  CHECK(host.command(UENIC_DEVICE_POP) == UENIC_DEVICE_NOTHING_TO_POP);
  CHECK(host.command(UENIC_DEVICE_POST_WRITE) == UENIC_DEVICE_BAD_CONNECTION);
  CHECK(host.command(UENIC_DEVICE_POST_RECEIVE, 1 << 24, 0, 0) == UENIC_DEVICE_BAD_KEY);
  host.put(UENIC_DEVICE_PEER_FLAGS, UENIC_DEVICE_PEER_IPV6);
  CHECK(host.command(UENIC_DEVICE_CONNECT) == UENIC_DEVICE_BAD_PEER);
  CHECK(!host.await_interrupt());
  CHECK(host.sent.empty());

  pair.connect(0);
  CHECK(host.command(UENIC_DEVICE_DISCONNECT) == UENIC_DEVICE_ACCEPTED);
  CHECK(host.command(UENIC_DEVICE_DISCONNECT) == UENIC_DEVICE_BAD_CONNECTION);
  CHECK(host.command(UENIC_DEVICE_POST_WRITE) == UENIC_DEVICE_BAD_CONNECTION);
  CHECK(!host.await_interrupt());
}

TEST_CASE("A device takes only frames for its address, and outlives mangled ones", "[device]") {
  DevicePair pair;
  PlatformHost carol("carol", {"10.0.0.3"});
  pair.alice.peer = &carol;
  pair.connect(64);
  REQUIRE(carol.command(UENIC_DEVICE_EXPOSE, DevicePair::kKey, 0, 64) == UENIC_DEVICE_ACCEPTED);
  store_pattern(pair.alice, kLocalBuffer, 64);
  post_remote(pair.alice, UENIC_DEVICE_POST_WRITE, 64);
  pop_completion(pair.alice, UENIC_DEVICE_POST_WRITE, UENIC_DEVICE_TIMED_OUT, 64);
  CHECK(carol.sent.empty());
  CHECK(holds_only_pattern(carol, 0, 0));

  pair.bob.peer = nullptr;
  std::mt19937 random(1);
  in_a_thread([&] {
    for (int i = 0; i < 20'000; ++i) {
      PlatformHost::Bytes frame = pair.alice.sent.front().bytes;
      for (auto n = random() % 4; n != 0; --n)
        frame[random() % frame.size()] = static_cast<std::uint8_t>(random());
      if (i % 8 == 0) frame.resize(1 + random() % 300);
      tlm::tlm_generic_payload payload;
      sim::describe_access(payload, tlm::TLM_WRITE_COMMAND, 0, frame);
      CHECK(pair.bob.deliver(payload) == tlm::TLM_OK_RESPONSE);
      sc_core::wait(100, sc_core::SC_NS);
    }
    sc_core::wait(2, sc_core::SC_SEC);
  });
  std::fill_n(pair.bob.memory.begin() + DevicePair::kRegion, 64, 0);
  CHECK(holds_only_pattern(pair.bob, 0, 0));

  pair.alice.peer = &pair.bob;
  pair.bob.peer = &pair.alice;
  pair.connect(64);
  post_remote(pair.alice, UENIC_DEVICE_POST_WRITE, 64);
  pop_completion(pair.alice, UENIC_DEVICE_POST_WRITE, UENIC_DEVICE_DONE, 64);
  CHECK(holds_only_pattern(pair.bob, DevicePair::kRegion, 64));
}

TEST_CASE("A device's configuration out of range is refused by name", "[device]") {
  using Catch::Contains;
  CHECK_THROWS_WITH(Device("a", {.ip_address = "10.0.0"}), Contains("ip_address is '10.0.0'"));
  CHECK_THROWS_WITH(Device("b", {.mtu_bytes = 255}), Contains("mtu_bytes is 255"));
  CHECK_THROWS_WITH(Device("c", {.window = 100}), Contains("window is 100"));
  CHECK_THROWS_WITH(Device("d", {.line_rate_mbps = 0}), Contains("line_rate_mbps is 0"));
  CHECK_THROWS_WITH(Device("e", {.preset = "ultra"}), Contains("preset: 'ultra' is unknown"));
  CHECK_THROWS_WITH(Device("f", {.encapsulation = "tcp"}), Contains("encapsulation is tcp"));
  CHECK_THROWS_WITH(Device("g", {.timeout_ns = 99}), Contains("timeout_ns is 99"));
  CHECK_THROWS_WITH(Device("h", {.mtu_bytes = 16'384}), Contains("at most 16383"));
  CHECK_THROWS_AS(Device("i", {.settings = {"ack.evry=2"}}), std::invalid_argument);
  CHECK_THROWS_WITH(Device("j", {.settings = {"ack.evry=2"}}), Contains("did you mean ack.every"));
  CHECK_THROWS_WITH(Device("k", {.settings = {"cc.rtt_target=auto"}}), Contains("topology"));
  CHECK_THROWS_WITH(Device("l", {.settings = {"cc.npm_low=1MB"}}), Contains("above cc.npm_high"));
}

}  // namespace
}  // namespace uenic::test
