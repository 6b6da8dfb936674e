// A Device's return codes, immediate data, tags, addressing, no-op and cancel.
#include "tests/tlm/device/driver_steps.hpp"

namespace uenic::test {
namespace {

/// Pops a completion of this host's own work, and returns its code.
std::uint32_t code_of(PlatformHost& host, std::uint32_t command, std::uint32_t status,
                      std::uint32_t bytes) {
  REQUIRE(host.await_interrupt());
  const std::uint32_t code = host.get(UENIC_DEVICE_DONE_CODE);
  pop_completion(host, command, status, bytes);
  return code;
}

TEST_CASE("A device's refused work has its code, and the connection goes on", "[device]") {
  DevicePair pair;
  PlatformHost& alice = pair.alice;
  pair.connect(100);
  CHECK(alice.get(UENIC_DEVICE_DONE_CODE) == 0);
  REQUIRE(alice.command(UENIC_DEVICE_POST_WRITE, DevicePair::kKey + 1, 0, 10) ==
          UENIC_DEVICE_ACCEPTED);
  CHECK(code_of(alice, UENIC_DEVICE_POST_WRITE, UENIC_DEVICE_REFUSED, 10) == 0x1C);
  post_remote(alice, UENIC_DEVICE_POST_READ, 101);
  CHECK(code_of(alice, UENIC_DEVICE_POST_READ, UENIC_DEVICE_REFUSED, 101) == 0x1D);
  REQUIRE(alice.command(UENIC_DEVICE_POST_SEND, 3, 0, 10) == UENIC_DEVICE_ACCEPTED);
  CHECK(code_of(alice, UENIC_DEVICE_POST_SEND, UENIC_DEVICE_REFUSED, 10) == 0x05);
  post_remote(alice, UENIC_DEVICE_POST_NO_OP, 10);
  CHECK(code_of(alice, UENIC_DEVICE_POST_NO_OP, UENIC_DEVICE_DONE, 0) == 0x01);
  alice.peer = nullptr;
  post_remote(alice, UENIC_DEVICE_POST_NO_OP, 0);
  CHECK(code_of(alice, UENIC_DEVICE_POST_NO_OP, UENIC_DEVICE_TIMED_OUT, 0) == 0x1F);
  CHECK(pair.bob.get(UENIC_DEVICE_COMPLETIONS) == 0);
}

TEST_CASE("A device's immediate data and tag reach the peer's completion", "[device]") {
  DevicePair pair;
  PlatformHost& alice = pair.alice;
  PlatformHost& bob = pair.bob;
  pair.connect(9000);
  store_pattern(alice, kLocalBuffer, 9000);
  alice.put_long(UENIC_DEVICE_IMMEDIATE, 0xFEDC'BA98'7654'3210);
  alice.put_long(UENIC_DEVICE_TAG, 0x8000'0001'0000'0002);
  alice.put(UENIC_DEVICE_WORK_FLAGS, UENIC_DEVICE_HAS_IMMEDIATE);
  post_remote(alice, UENIC_DEVICE_POST_WRITE, 9000);
  REQUIRE(bob.await_interrupt());
  CHECK(holds_only_pattern(bob, DevicePair::kRegion, 9000));
  CHECK(bob.get(UENIC_DEVICE_DONE_COMMAND) == UENIC_DEVICE_PEER_WRITE);
  CHECK(bob.get_long(UENIC_DEVICE_DONE_ID) == DevicePair::kKey);
  CHECK(bob.get(UENIC_DEVICE_DONE_BYTES) == 9000);
  CHECK(bob.get(UENIC_DEVICE_DONE_FLAGS) == UENIC_DEVICE_HAS_IMMEDIATE);
  CHECK(bob.get_long(UENIC_DEVICE_DONE_IMMEDIATE) == 0xFEDC'BA98'7654'3210);
  REQUIRE(bob.command(UENIC_DEVICE_POP) == UENIC_DEVICE_ACCEPTED);

  for (const std::uint32_t flags : {UENIC_DEVICE_HAS_TAG, 0U}) {
    REQUIRE(bob.command(UENIC_DEVICE_POST_RECEIVE, 3, 0, 100) == UENIC_DEVICE_ACCEPTED);
    alice.put(UENIC_DEVICE_WORK_FLAGS, flags);
    REQUIRE(alice.command(UENIC_DEVICE_POST_SEND, 3, kLocalBuffer, 10) == UENIC_DEVICE_ACCEPTED);
    REQUIRE(bob.await_interrupt());
    CHECK(bob.get(UENIC_DEVICE_DONE_FLAGS) == flags);
    CHECK(bob.get_long(UENIC_DEVICE_DONE_TAG) == (flags != 0 ? 0x8000'0001'0000'0002 : 0));
    CHECK(bob.get_long(UENIC_DEVICE_DONE_IMMEDIATE) == 0);
    pop_completion(bob, UENIC_DEVICE_POST_RECEIVE, UENIC_DEVICE_DONE, 10);
  }
}

TEST_CASE("A device's region serves only its job and endpoint", "[device]") {
  constexpr std::uint32_t kBoth = UENIC_DEVICE_HAS_JOB | UENIC_DEVICE_HAS_ENDPOINT;
  DevicePair pair;
  const auto address = [](PlatformHost& host, std::uint32_t flags, std::uint32_t job,
                          std::uint32_t endpoint) {
    host.put(UENIC_DEVICE_WORK_FLAGS, flags);
    host.put(UENIC_DEVICE_JOB, job);
    host.put(UENIC_DEVICE_ENDPOINT, endpoint);
  };
  address(pair.bob, kBoth, 0xFFFFFF, 0x123'456);
  pair.connect(100);
  for (const auto& [flags, job, endpoint, code] : std::vector<std::array<std::uint32_t, 4>>{
           {UENIC_DEVICE_HAS_ENDPOINT, 0xFFFFFF, 0x123'456, 0x1B},
           {kBoth, 0xFFFFFF, 0x124'456, 0x1A},
           {kBoth | UENIC_DEVICE_ABSOLUTE, 0xFFFFFF, 0x123'456, 0x1A},
           {kBoth, 0xFFFFFF, 0x123'457, 0x19},
           {kBoth, 0xFFFFFF, 0x123'456, 0x01}}) {
    address(pair.alice, flags, job, endpoint);
    post_remote(pair.alice, UENIC_DEVICE_POST_WRITE, 10);
    CHECK(code_of(pair.alice, UENIC_DEVICE_POST_WRITE,
                  code == 1 ? UENIC_DEVICE_DONE : UENIC_DEVICE_REFUSED, 10) == code);
  }
  address(pair.alice, kBoth, 1 << 24, 0);
  CHECK(pair.alice.command(UENIC_DEVICE_POST_WRITE) == UENIC_DEVICE_BAD_KEY);
  address(pair.alice, kBoth, 0, 1 << 24);
  CHECK(pair.alice.command(UENIC_DEVICE_EXPOSE) == UENIC_DEVICE_BAD_KEY);
}

TEST_CASE("A device's cancelled SEND is aborted, and its buffer comes back", "[device]") {
  DevicePair pair(false, {.line_rate_mbps = 10'000});
  PlatformHost& alice = pair.alice;
  PlatformHost& bob = pair.bob;
  pair.connect(0);
  REQUIRE(bob.command(UENIC_DEVICE_POST_RECEIVE, 3, 0, 200'000) == UENIC_DEVICE_ACCEPTED);
  REQUIRE(alice.command(UENIC_DEVICE_POST_SEND, 3, 0, 200'000) == UENIC_DEVICE_ACCEPTED);
  sc_core::sc_start(30, sc_core::SC_US);  // of the 160 that it takes
  REQUIRE(alice.command(UENIC_DEVICE_CANCEL) == UENIC_DEVICE_ACCEPTED);
  CHECK(code_of(alice, UENIC_DEVICE_POST_SEND, UENIC_DEVICE_ABORTED, 200'000) == 0x1E);
  CHECK(code_of(bob, UENIC_DEVICE_POST_RECEIVE, UENIC_DEVICE_INCOMPLETE, 200'000) == 0x23);
}

}  // namespace
}  // namespace uenic::test
