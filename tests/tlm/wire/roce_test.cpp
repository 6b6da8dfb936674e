#include "tlm/wire/roce.hpp"

#include <catch2/catch.hpp>

#include "testbench/capture/capture_reader.hpp"
#include "tests/support/files.hpp"
#include "tests/support/hex.hpp"
#include "tlm/wire/parse.hpp"
#include "tlm/wire/pause.hpp"

namespace uenic::wire {
namespace {

DescriptorPtr roce_write_only() {
  DescriptorPtr frame = new_descriptor();
  frame->headers.ip = {.src = IpAddress::parse("10.0.0.1").value(),
                       .dst = IpAddress::parse("10.0.0.2").value(),
                       .dscp = 26,
                       .ecn = kEcnCapable};
  frame->headers.entropy = 0xC001;
  put_roce(*frame,
           {.bth = {.opcode = kRoceWriteOnly, .dest_qp = 0x123456, .psn = 7, .ack_request = true},
            .reth = {{0x1122334455667788, 0xAABBCCDD, 1}}},
           1);
  frame->payload.push_back(0x5A);
  return frame;
}

TEST_CASE("A RoCEv2 WRITE has its headers, its pad and an ICRC", "[roce]") {
  const DescriptorPtr frame = roce_write_only();
  const test::ByteVector bytes = bytes_of(*frame);
  REQUIRE(bytes.size() == 78);
  CHECK(frame->frame_bytes == 78);
  CHECK(test::ByteVector(bytes.begin() + 34, bytes.end() - 4) ==
        test::hex("C00112B7 002C0000  0A30FFFF 00123456 80000007"
                  "1122334455667788 AABBCCDD 00000001  5A000000"));
}

TEST_CASE("The ICRC covers all but what a switch may change", "[roce]") {
  const auto [place, is_covered] = GENERATE(table<std::size_t, bool>(
      {{15, false}, {22, false}, {46, false}, {29, true}, {53, true}, {70, true}, {77, true}}));
  test::ByteVector bytes = bytes_of(*roce_write_only());
  bytes[place] ^= 1;
  CHECK(parse_frame(bytes, bytes.size()).crc_ok == !is_covered);
}

TEST_CASE("A CNP from real hardware has the ICRC that is computed here", "[roce][shared]") {
  const auto path = test::shared_path("captures/roce_cnp_hardware.pcap");
  if (!path) return;
  testbench::CaptureReader reader(*path);
  const testbench::CapturedFrame frame = reader.next().value();
  const ParsedFrame parsed = parse_frame(frame.bytes, frame.wire_length);
  CHECK(parsed.roce.bth.opcode == kRoceCnp);
  CHECK(parsed.roce.bth.becn);
  CHECK(parsed.crc_ok == true);
}

TEST_CASE("A pause frame has a time for each priority", "[pfc]") {
  const Pause pause{.enabled = 0x88, .quanta = {0, 0, 0, 0xFFFF, 0, 0, 0, 0x0102}};
  const DescriptorPtr frame = new_pause_frame({2, 0, 0, 0, 0, 9}, pause);
  test::ByteVector expected =
      test::hex("0180C2000001 020000000009 8808 0101 0088 0000 0000 0000 FFFF 0000 0000 0000 0102");
  expected.resize(60);
  CHECK(bytes_of(*frame) == expected);
  CHECK(read_pause(*frame).quanta == pause.quanta);
}

}  // namespace
}  // namespace uenic::wire
