#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <bit>
#include <catch2/catch.hpp>
#include <fstream>
#include <future>

#include "testbench/capture/capture_reader.hpp"
#include "testbench/capture/capture_writer.hpp"
#include "tests/support/files.hpp"
#include "tests/support/hex.hpp"
#include "tlm/config/input_error.hpp"

namespace uenic::testbench {
namespace {

using Catch::Contains;
using test::TempDir;

constexpr std::int64_t kSecond = 1'000'000'000;
constexpr std::int64_t kYear2026 = 1'767'225'600 * kSecond;

struct Record {
  std::int64_t time_ns;
  std::string bytes;
  std::size_t wire_length;

  bool operator==(const Record&) const = default;
};
using Records = std::vector<Record>;

const Records kTwoFrames{{kYear2026 + 999'998'000, "the first frame", 15},
                         {kYear2026 + kSecond + 2'000, "a snapped frame", 4200}};

std::string bytes_of(const std::string& digits) {
  const test::ByteVector bytes = test::hex(digits);
  return {bytes.begin(), bytes.end()};
}

/// Packs capture files without libpcap.
struct Packer {
  bool big_endian = false;
  bool nanoseconds = true;
  unsigned link_type = 1;
  unsigned snap_length = 65535;

  [[nodiscard]] std::string word(std::uint64_t value, int size = 4) const {
    std::string bytes;
    for (int i = 0; i < size; ++i) {
      bytes += static_cast<char>(value >> 8 * (big_endian ? size - 1 - i : i));
    }
    return bytes;
  }

  [[nodiscard]] std::string pcap(const Records& records) const {
    std::string file = word(nanoseconds ? 0xA1B23C4D : 0xA1B2C3D4) + word(2, 2) + word(4, 2) +
                       word(0, 8) + word(65535) + word(link_type);
    for (const Record& record : records) {
      const auto time_ns = static_cast<std::uint64_t>(record.time_ns);
      file += word(time_ns / kSecond) + word(time_ns % kSecond / (nanoseconds ? 1 : 1000)) +
              word(record.bytes.size()) + word(record.wire_length) + record.bytes;
    }
    return file;
  }

  [[nodiscard]] std::string block(unsigned type, std::string body) const {
    body.resize((body.size() + 3) / 4 * 4);
    return word(type) + word(body.size() + 12) + body + word(body.size() + 12);
  }

  [[nodiscard]] std::string section() const {
    return block(0x0A0D0D0A, word(0x1A2B3C4D) + word(1, 2) + word(0, 2) + word(~0ULL, 8));
  }

  [[nodiscard]] std::string interface() const {
    const std::string resolution = word(9, 2) + word(1, 2) + bytes_of("09000000") + word(0);
    return block(
        1, word(link_type, 2) + word(0, 2) + word(snap_length) + (nanoseconds ? resolution : ""));
  }

  [[nodiscard]] std::string packet(unsigned interface_id, const Record& record) const {
    const auto ticks = static_cast<std::uint64_t>(record.time_ns) / (nanoseconds ? 1 : 1000);
    return block(6, word(interface_id) + word(ticks >> 32) + word(ticks) +
                        word(record.bytes.size()) + word(record.wire_length) + record.bytes);
  }

  [[nodiscard]] std::string pcapng(const Records& records) const {
    std::string file = section() + interface();
    for (const Record& record : records) file += packet(0, record);
    return file;
  }
};

std::string gzip(const std::string& bytes) {
  const TempDir dir;
  gzFile file = gzopen((dir / "gz").c_str(), "wb");
  gzwrite(file, bytes.data(), static_cast<unsigned>(bytes.size()));
  gzclose(file);
  return test::read_file(dir / "gz");
}

struct Reading {
  Records records;
  std::string warning;
  std::string error;
};

Reading read_path(const std::string& path) {
  Reading reading;
  try {
    CaptureReader reader(path);
    while (const auto frame = reader.next()) {
      reading.records.push_back(
          {frame->time_ns, {frame->bytes.begin(), frame->bytes.end()}, frame->wire_length});
      REQUIRE(frame->number == reading.records.size());
    }
    CHECK_FALSE(reader.next().has_value());
    reading.warning = reader.warning().value_or("");
  } catch (const InputError& error) {
    reading.error = error.what();
  }
  return reading;
}

Reading read_bytes(const std::string& file) {
  const TempDir dir;
  test::write_file(dir / "input", file);
  return read_path(dir / "input");
}

void check_clean(const Reading& reading, const Records& expected) {
  CAPTURE(reading.error, reading.warning);
  CHECK((reading.error + reading.warning).empty());
  CHECK(reading.records == expected);
}

TEST_CASE("Every container gives the same frames and times", "[capture]") {
  const Packer packer{.big_endian = GENERATE(false, true), .nanoseconds = GENERATE(false, true)};
  Records records = kTwoFrames;
  records.push_back({4'000'000'000 * kSecond, "after 2038", 10});
  if (packer.nanoseconds) records[0].time_ns += 123;
  for (const std::string& file : {packer.pcap(records), packer.pcapng(records)}) {
    check_clean(read_bytes(file), records);
    check_clean(read_bytes(gzip(file)), records);
    check_clean(read_bytes(gzip(file.substr(0, 30)) + gzip(file.substr(30)) + '\0'), records);
  }
}

TEST_CASE("A capture larger than the buffers is read whole, or up to a cut in its gzip",
          "[capture]") {
  Records records;
  for (int i = 0; i < 20'000; ++i) records.push_back({i, std::to_string(i * 7919LL * i), 100});
  const std::string file = Packer{}.pcap(records);
  const std::string packed = gzip(file);
  check_clean(read_bytes(file), records);
  check_clean(read_bytes(packed), records);

  const Reading half = read_bytes(packed.substr(0, packed.size() / 2));
  CHECK(half.records.size() > 9'000);
  records.resize(half.records.size());
  CHECK(half.records == records);
  CHECK_THAT(half.warning, Contains("record " + std::to_string(records.size() + 1) + ";"));
}

TEST_CASE("A capture without frames is not an error", "[capture]") {
  for (const std::string& file : {Packer{}.pcap({}), Packer{}.pcapng({}), Packer{}.section()}) {
    check_clean(read_bytes(file), {});
  }
}

TEST_CASE("A cut anywhere in a record keeps the frames before it", "[capture]") {
  const auto pack = GENERATE(&Packer::pcap, &Packer::pcapng);
  const Packer packer;
  const std::string file = (packer.*pack)(kTwoFrames);
  for (std::size_t size = (packer.*pack)({kTwoFrames[0]}).size() + 1; size < file.size(); ++size) {
    CAPTURE(size);
    const Reading reading = read_bytes(file.substr(0, size));
    CHECK(reading.records == Records{kTwoFrames[0]});
    CHECK_THAT(reading.warning, Contains("input is cut short at record 2;"));
  }
}

TEST_CASE("A damaged gzip trailer is reported after the frames", "[capture]") {
  std::string packed = gzip(Packer{}.pcap(kTwoFrames));
  CHECK_THAT(read_bytes(packed.substr(0, packed.size() - 1)).warning, Contains("record 3"));
  packed[packed.size() - 6] ^= 1;
  const Reading reading = read_bytes(packed);
  CHECK(reading.records == kTwoFrames);
  CHECK_THAT(reading.error, Contains("the gzip data is corrupt"));
}

TEST_CASE("Other link types become Ethernet", "[capture]") {
  const auto [link_type, header, packet, ether_type] =
      GENERATE(table<unsigned, std::string, std::string, std::string>({
          {113, "0000 0001 0006 0200000000010000 8100", "00050800", "8100"},
          {276, "86DD 0000 00000002 0001 00 06 0200000000010000", "6000", "86DD"},
          {101, "", "4500", "0800"},
          {101, "", "6000", "86DD"},
          {101, "", "", "0000"},
          {228, "", "4500", "0800"},
          {229, "", "6000", "86DD"},
          {0, "02000000", "4500", "0800"},
          {0, "1E000000", "6000", "86DD"},
          {0, "07000000", "4500", "0000"},
          {108, "00000018", "6000", "86DD"},
      }));
  CAPTURE(link_type, header);
  const std::size_t wire_length = bytes_of(header).size() + 100;
  check_clean(read_bytes(Packer{.link_type = link_type}.pcap(
                  {{5, bytes_of(header + packet), wire_length}})),
              {{5, std::string(12, '\0') + bytes_of(ether_type + packet), 114}});
}

TEST_CASE("The interfaces of a pcapng may differ in link type and snap length", "[capture]") {
  const Packer ethernet{.big_endian = GENERATE(false, true), .snap_length = 96};
  const Packer raw{.big_endian = ethernet.big_endian, .link_type = 101};
  const Packer radio{.big_endian = ethernet.big_endian, .link_type = 105};
  const Record packet{7, bytes_of("45000064") + std::string(96, 'x'), 100};  // IPv4, 100 bytes
  const Record framed{7, std::string(12, '\0') + bytes_of("0800") + packet.bytes, 114};
  std::string file = ethernet.section() + ethernet.interface() + raw.interface();
  Records records;
  for (int i = 0; i < 1000; ++i) {  // across the buffers' ends
    file += raw.packet(1, packet) + ethernet.packet(0, kTwoFrames[0]);
    records.insert(records.end(), {framed, kTwoFrames[0]});
  }
  file += raw.pcapng({packet});  // a second section counts its interfaces anew
  records.push_back(framed);
  check_clean(read_bytes(file), records);

  const Reading mixed = read_bytes(file + radio.interface() + radio.packet(1, packet));
  CHECK(mixed.records.back() == Record{7, "", 100});
  CHECK_THAT(mixed.warning, Contains("has 1 frame of an unsupported link type, such as 802.11"));
}

TEST_CASE("Of stacked VLAN tags the inner two stay", "[capture]") {
  const auto [tags, kept] = GENERATE(table<std::string, std::string>({
      {"88A80001 81000002", "88A80001 81000002"},
      {"91000001 81000002", "88A80001 81000002"},
      {"81000009 81000008 88A80001 81000002", "88A80001 81000002"},
  }));
  const auto tagged = [](const std::string& digits) {
    const std::string bytes = "twelve bytes" + bytes_of(digits + "0800 4500");
    return Records{{5, bytes, bytes.size() + 50}};
  };
  check_clean(read_bytes(Packer{}.pcap(tagged(tags))), tagged(kept));
}

TEST_CASE("A frame snapped inside its link header is empty", "[capture]") {
  check_clean(read_bytes(Packer{.link_type = 113}.pcap({{5, "short", 116}})), {{5, "", 114}});
}

TEST_CASE("Standard input may be gzipped", "[capture]") {
  const TempDir dir;
  test::write_file(dir / "input", gzip(Packer{}.pcapng(kTwoFrames)));
  const int saved = dup(STDIN_FILENO);
  const int file = open((dir / "input").c_str(), O_RDONLY);
  dup2(file, STDIN_FILENO);
  const Reading first = read_path("-");
  const Reading second = read_path("-");
  dup2(saved, STDIN_FILENO);
  close(saved);
  close(file);
  check_clean(first, kTwoFrames);
  CHECK_THAT(second.error, Contains("standard input is empty"));
}

TEST_CASE("A FIFO's frames arrive while its writer is still there", "[capture]") {
  const TempDir dir;
  REQUIRE(mkfifo((dir / "fifo").c_str(), 0600) == 0);
  std::promise<void> frame_read;
  auto writer = std::async(std::launch::async, [&] {
    std::ofstream fifo(dir / "fifo", std::ios::binary);
    fifo << Packer{}.pcap({kTwoFrames[0]}) << std::flush;
    return frame_read.get_future().wait_for(std::chrono::seconds(20));
  });
  CaptureReader reader(dir / "fifo");
  CHECK(reader.next().value().wire_length == 15);
  frame_read.set_value();
  CHECK(writer.get() == std::future_status::ready);
  CHECK_FALSE(reader.next().has_value());
}

TEST_CASE("A file that cannot be read says why", "[capture]") {
  const Packer packer;
  const std::string one_frame = packer.pcap({kTwoFrames[0]});
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "input is empty"},
      {gzip(""), "input is empty"},
      {"a\n", "input is not a capture: it is text"},
      {gzip("frame,psn\r\n1,2\r\n"), "input is not a capture: it is text"},
      {bytes_of("7F454C46 02010100"), "input is not a capture: it has no pcap"},
      {bytes_of("28B52FFD 0400"), "input is not a capture: it is compressed with zstd"},
      {bytes_of("FD377A585A00"), "with xz"},
      {"BZh91AY&SY", "with bzip2"},
      {bytes_of("504B0304 1400"), "a zip archive"},
      {gzip(gzip(one_frame)), "gzipped twice"},
      {one_frame.substr(0, 20), "cut short inside its file header"},
      {packer.pcapng({}).substr(0, 6), "cut short inside its file header"},
      {gzip(one_frame).substr(0, 8), "cut short inside its file header"},
      {one_frame.substr(0, 4) + std::string(40, '\x7F'), "corrupt file header"},
      {Packer{.link_type = 105}.pcap({}), "unsupported link type 802.11"},
      {one_frame + std::string(16, '\x7F'), "input: frame 2 is corrupt"},
      {Packer{.nanoseconds = false}.pcapng({{-1, "x", 1}}), "frame 1 is corrupt (its time"},
      {Packer{.link_type = 105}.pcapng(kTwoFrames), "unsupported link type 802.11"},
  };
  for (const auto& [file, message] : cases) CHECK_THAT(read_bytes(file).error, Contains(message));

  const TempDir dir;
  CHECK_THAT(read_path(dir / "absent").error, Contains("absent does not exist"));
  CHECK_THAT(read_path(dir.path()).error, Contains("is a folder"));
}

TEST_CASE("The writer makes nanosecond pcap", "[capture]") {
  const TempDir dir;
  CaptureWriter writer(dir / "out");
  writer.write(kYear2026 + 123, test::hex("616263"));
  writer.write(kYear2026 + 456, test::hex("64"), 90);
  writer.close();
  const Packer native{.big_endian = std::endian::native == std::endian::big};
  std::string expected = native.pcap({{kYear2026 + 123, "abc", 3}, {kYear2026 + 456, "d", 90}});
  expected.replace(16, 4, native.word(262144));
  CHECK(test::read_file(dir / "out") == expected);
}

TEST_CASE("The writer reports what it cannot write", "[capture]") {
  const TempDir dir;
  CHECK_THROWS_WITH(CaptureWriter(dir / "absent/out"), Contains("absent/out cannot be written"));
  CHECK_THROWS_WITH(CaptureWriter(dir / "out").write(-1, {}), Contains("between 1970 and 2106"));
  CHECK_THROWS_WITH(CaptureWriter("/dev/full").close(), Contains("No space left"));
  CHECK_THROWS_WITH(CaptureWriter("/dev/full").write(0, test::ByteVector(100'000)),
                    Contains("No space left"));
}

}  // namespace
}  // namespace uenic::testbench
