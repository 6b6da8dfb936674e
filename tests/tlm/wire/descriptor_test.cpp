#include "tlm/wire/descriptor.hpp"

#include <catch2/catch.hpp>

#include "tests/support/hex.hpp"
#include "tlm/wire/npm.hpp"
#include "tlm/wire/parse.hpp"

namespace uenic::wire {

TEST_CASE("A descriptor measures as long as its bytes", "[descriptor]") {
  Descriptor frame;
  frame.headers.pds = {.type = PdsType::kRudCcRequest, .next_hdr = kNextHdrRequest, .psn = 77};
  frame.payload_bytes = 3;
  std::uint32_t expected_bytes = 14 + 20 + 8 + 16 + 44 + 3;
  test::ByteVector payload{0, 0, 0};
  SECTION("with zeros for a payload") {}
  SECTION("with a payload") { payload = frame.payload = {1, 2, 3}; }
  SECTION("with IPv6 and a tag") {
    frame.headers.ip.src = frame.headers.ip.dst = IpAddress::v6(std::array<std::uint8_t, 16>{0xFD});
    frame.headers.ethernet.vlan_count = 1;
    expected_bytes += 20 + 4;
  }
  frame.measure();
  const auto bytes = bytes_of(frame);
  CHECK(frame.frame_bytes == expected_bytes);
  CHECK(bytes.size() == expected_bytes);
  const ParsedFrame parsed = parse_frame(bytes);
  CHECK(parsed.pds.psn == 77);
  CHECK(std::ranges::equal(parsed.payload, payload));
}

TEST_CASE("A short frame is padded on the line", "[descriptor]") {
  CHECK(line_bytes(54) == 84);
  CHECK(line_bytes(60) == 84);
  CHECK(line_bytes(1514) == 1538);
}

TEST_CASE("A recycled descriptor is as new but keeps its buffer", "[descriptor]") {
  DescriptorPtr frame = new_descriptor();
  const DescriptorPtr other = new_descriptor();
  const Descriptor* const address = frame.get();
  CHECK(other.get() != address);
  *frame = {.next = other.get(), .is_npm = true, .bad_fcs = true, .label = {.flow = 3}};
  frame->headers.entropy = 9;
  frame->payload.resize(100);
  frame.reset();

  frame = new_descriptor();
  CHECK(frame.get() == address);
  CHECK(frame->next == nullptr);
  CHECK_FALSE((frame->is_npm || frame->bad_fcs));
  CHECK(frame->label == Label{});
  CHECK(frame->headers == Packet{});
  CHECK(frame->payload.empty());
  CHECK(frame->payload.capacity() >= 100);
}

TEST_CASE("An NPM report has the bytes of its table", "[npm]") {
  const NpmReport report{.seq = 0x0102,
                         .switch_id = 0x03040506,
                         .timestamp_ns = 0x0708090A0B0C0D0E,
                         .records = {{.pdcid = 0x1112,
                                      .entropy = 0x1314,
                                      .port = 0x1516,
                                      .drop_prob = 0x1718,
                                      .queue_depth = 0x191A1B1C,
                                      .flow_depth = 0x1D1E1F20},
                                     {.pdcid = 0xFFFF, .flow_depth = 1}}};
  const auto bytes = test::hex(
      "01 02 0102 03040506 0708090A0B0C0D0E"
      "1112 1314 1516 1718 191A1B1C 1D1E1F20"
      "FFFF 0000 0000 0000 00000000 00000001");
  CHECK(build_npm(report) == bytes);
  CHECK(parse_npm(bytes) == report);
}

TEST_CASE("An NPM report with a wrong version or length is refused", "[npm]") {
  const auto parses = [](std::uint8_t version, std::uint8_t count, std::size_t length) {
    test::ByteVector bytes{version, count};
    bytes.resize(length);
    return parse_npm(bytes).has_value();
  };
  CHECK(parses(1, 1, 32));
  CHECK(parses(1, 32, 528));
  CHECK_FALSE(parses(2, 1, 32));
  CHECK_FALSE(parses(1, 0, 16));
  CHECK_FALSE(parses(1, 33, 544));
  for (const std::size_t length : {0U, 15U, 31U, 33U, 48U}) CHECK_FALSE(parses(1, 1, length));
  CHECK_THROWS_AS(build_npm({}), std::invalid_argument);
  CHECK_THROWS_AS(build_npm({.records = std::vector<NpmRecord>(33)}), std::invalid_argument);
}

}  // namespace uenic::wire
