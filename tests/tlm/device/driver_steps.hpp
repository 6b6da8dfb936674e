// What the tests of a Device do again and again as its driver.
#pragma once

#include <algorithm>
#include <catch2/catch.hpp>

#include "tests/tlm/device/platform_host.hpp"

namespace uenic::test {

inline constexpr std::uint32_t kLocalBuffer = 0x501;

inline void store_pattern(PlatformHost& host, std::uint32_t address, std::uint32_t bytes) {
  std::ranges::copy(test_pattern(bytes), host.memory.begin() + address);
}

inline bool holds_only_pattern(const PlatformHost& host, std::uint32_t address,
                               std::uint32_t bytes) {
  PlatformHost::Bytes wanted(host.memory.size());
  std::ranges::copy(test_pattern(bytes), wanted.begin() + address);
  return host.memory == wanted;
}

inline void pop_completion(PlatformHost& host, std::uint32_t command, std::uint32_t status,
                           std::uint32_t bytes) {
  REQUIRE(host.await_interrupt());
  CHECK(host.get(UENIC_DEVICE_DONE_COMMAND) == command);
  CHECK(host.get_long(UENIC_DEVICE_DONE_ID) == 0x1122'3344'5566'7788);
  CHECK(host.get(UENIC_DEVICE_DONE_STATUS) == status);
  CHECK(host.get(UENIC_DEVICE_DONE_BYTES) == bytes);
  CHECK(host.command(UENIC_DEVICE_POP) == UENIC_DEVICE_ACCEPTED);
}

inline void post_remote(PlatformHost& host, std::uint32_t command, std::uint32_t bytes) {
  REQUIRE(host.command(command, DevicePair::kKey, kLocalBuffer, bytes) == UENIC_DEVICE_ACCEPTED);
}

}  // namespace uenic::test
