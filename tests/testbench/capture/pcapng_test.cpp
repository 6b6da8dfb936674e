#include <catch2/catch.hpp>

#include "testbench/capture/capture_reader.hpp"
#include "testbench/capture/pcapng_writer.hpp"
#include "testbench/support/shell_quote.hpp"
#include "tests/support/files.hpp"
#include "tests/support/hex.hpp"
#include "tests/support/program.hpp"
#include "tlm/config/input_error.hpp"

namespace uenic::testbench {
namespace {

using test::ByteVector;
using test::TempDir;

constexpr std::int64_t kStartNs = 1'767'225'600'000'000'001;

std::string tshark_fields(const std::filesystem::path& path) {
  const test::Outcome tshark = test::run_shell(
      "tshark -n -T fields -E separator=, -e frame.time_epoch -e frame.len "
      "-e frame.packet_flags_direction -e frame.packet_flags_crc_error -e eth.type -r " +
      shell_quote(path.string()));
  INFO(tshark.err);
  REQUIRE(tshark.status == 0);
  return tshark.out;
}

TEST_CASE("A pcapng file has exactly the blocks of the specification", "[pcapng]") {
  const TempDir folder;
  PcapngWriter writer(folder / "a.pcapng");
  writer.write(0x1'0000'0002, test::hex("aabbccddee"), Direction::kOut, /*bad_fcs=*/true);
  writer.commit();

  const std::string file = test::read_file(folder / "a.pcapng");
  CHECK(ByteVector(file.begin(), file.end()) ==
        test::hex("0a0d0d0a 1c000000 4d3c2b1a 0100 0000 ffffffffffffffff 1c000000"
                  "01000000 20000000 0100 0000 00000400 0900 0100 09000000 00000000 20000000"
                  "06000000 34000000 00000000 01000000 02000000 05000000 05000000"
                  "aabbccddee000000 0200 0400 02000001 00000000 34000000"));
}

TEST_CASE("libpcap reads back pcapng frames of every padding", "[pcapng]") {
  const TempDir folder;
  const std::vector<std::size_t> sizes{0, 60, 61, 62, 63, 9000, 262145};
  PcapngWriter writer(folder / "a.pcapng");
  std::int64_t time_ns = kStartNs;
  for (const auto size : sizes) writer.write(time_ns++, ByteVector(size, 0x5A), Direction::kIn);
  writer.commit();

  CaptureReader reader(folder / "a.pcapng");
  time_ns = kStartNs;
  for (const auto size : sizes) {
    const auto frame = reader.next();
    REQUIRE(frame);
    CHECK(frame->time_ns == time_ns++);
    CHECK(frame->wire_length == size);
    CHECK(std::ranges::equal(frame->bytes, ByteVector(std::min<std::size_t>(size, 262144), 0x5A)));
  }
  CHECK_FALSE(reader.next());
  CHECK_FALSE(reader.warning());
}

TEST_CASE("Wireshark shows each frame's time, direction and FCS error", "[pcapng]") {
  const TempDir folder;
  const ByteVector frame = test::hex("020000000001 020000000002 88b5 00");
  PcapngWriter writer(folder / "a.pcapng");
  writer.write(0, frame, Direction::kOut);
  writer.write(kStartNs, frame, Direction::kIn);
  writer.write(kStartNs + 1, frame, Direction::kIn, /*bad_fcs=*/true);
  writer.commit();

  CHECK(tshark_fields(folder / "a.pcapng") ==
        "0.000000000,15,0x00000002,0,0x88b5\n"
        "1767225600.000000001,15,0x00000001,0,0x88b5\n"
        "1767225600.000000002,15,0x00000001,1,0x88b5\n");
}

TEST_CASE("A pcapng file with no frames is valid", "[pcapng]") {
  const TempDir folder;
  PcapngWriter(folder / "a.pcapng").commit();

  CaptureReader reader(folder / "a.pcapng");
  CHECK_FALSE(reader.next());
  CHECK_FALSE(reader.warning());
  CHECK(tshark_fields(folder / "a.pcapng").empty());
}

TEST_CASE("A pcapng file that fails is not left behind", "[pcapng]") {
  const TempDir folder;
  CHECK_THROWS_AS(PcapngWriter(folder / "absent/a.pcapng"), InputError);
  CHECK_THROWS_AS(PcapngWriter(folder / "a.pcapng").write(-1, {}, Direction::kIn), InputError);
  CHECK(std::filesystem::is_empty(folder.path()));
}

}  // namespace
}  // namespace uenic::testbench
