#include <fmt/format.h>

#include <boost/algorithm/string/split.hpp>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <catch2/catch.hpp>
#include <set>
#include <sstream>

#include "testbench/capture/pcapng_writer.hpp"
#include "testbench/stress/random.hpp"
#include "testbench/support/shell_quote.hpp"
#include "tests/support/files.hpp"
#include "tests/support/program.hpp"
#include "tlm/wire/build.hpp"
#include "tlm/wire/npm.hpp"
#include "tlm/wire/parse.hpp"
#include "tlm/wire/roce.hpp"

namespace uenic::app {
namespace {

using Frames = std::vector<std::vector<std::uint8_t>>;
/// By frame number and key.
using FrameValues = std::map<std::pair<std::int64_t, std::string>, std::string>;

/// Numbers in decimal, since the two programs print them in different bases.
std::string plain_value(std::string_view key, const std::string& text) {
  const bool is_text = key.ends_with("_name") || key == "ses_data";
  return is_text ? text : std::to_string(std::stoull(text, nullptr, 0));
}

std::vector<std::string> parts_of(std::string_view text, char separator) {
  std::vector<std::string> parts;
  boost::split(parts, text, [=](char c) { return c == separator; });
  return parts;
}

void write_frames(const std::filesystem::path& path, const Frames& frames) {
  testbench::PcapngWriter writer(path);
  for (const auto& frame : frames) writer.write(0, frame, testbench::Direction::kIn);
  writer.commit();
}

std::string dissect(const std::filesystem::path& capture, const std::string& options) {
  const test::Outcome tshark = test::run_shell(
      fmt::format("tshark -n -X lua_script:{} -r {} -T fields {}",
                  testbench::shell_quote(test::source_path("tools/wireshark/uenic.lua").string()),
                  testbench::shell_quote(capture.string()), options));
  INFO(tshark.err);
  REQUIRE(tshark.status == 0);
  REQUIRE_THAT(tshark.err, !Catch::Contains("Lua"));
  return tshark.out;
}

std::vector<boost::json::object> decode_all_fields(const std::filesystem::path& capture,
                                                   const std::string& options = "") {
  const test::Outcome decode =
      test::run_shell(fmt::format("uenic decode {} --format jsonl --all-fields {}",
                                  testbench::shell_quote(capture.string()), options));
  REQUIRE(decode.status == 0);
  std::istringstream lines(decode.out);
  std::vector<boost::json::object> frames;
  for (std::string line; std::getline(lines, line);) {
    frames.push_back(boost::json::parse(line).as_object());
  }
  return frames;
}

/// Holds all of decode's keys of the PDS and SES against tshark's fields, and returns them.
std::set<std::string> compare_with_decode(const std::filesystem::path& capture,
                                          const std::string& decode_options = "",
                                          const std::string& tshark_options = "") {
  static const std::set<std::string_view> kOtherLayers = {
      "frame", "ts_sec", "ts_nsec", "src_ip", "dst_ip",    "ip_version", "vlan_tags",
      "dscp",  "ecn",    "entropy", "damage", "malformed", "truncated"};
  FrameValues decoded;
  std::set<std::string> keys;
  for (const boost::json::object& object : decode_all_fields(capture, decode_options)) {
    for (const auto& [key, value] : object) {
      if (kOtherLayers.contains(key) || !object.contains("pds_type")) continue;
      const std::string text = value.is_string() ? value.as_string().c_str() : serialize(value);
      decoded[{object.at("frame").as_int64(), *keys.emplace(key).first}] = plain_value(key, text);
    }
  }
  REQUIRE(!decoded.empty());

  // Only Wireshark looks into the packet that an ICMP error quotes.
  std::istringstream lines(dissect(
      capture, fmt::format("{} -Y '!icmp && !icmpv6' -e frame.number -e _ws.lua.error -e uenic.{}",
                           tshark_options, fmt::join(keys, " -e uenic."))));
  FrameValues dissected;
  for (std::string line; std::getline(lines, line);) {
    const std::vector<std::string> cells = parts_of(line, '\t');
    if (!cells.at(1).empty()) FAIL("a Lua error in frame " << cells[0]);
    auto cell = cells.begin() + 2;
    for (const std::string& key : keys) {
      if (!cell->empty()) dissected[{std::stoll(cells[0]), key}] = plain_value(key, *cell);
      ++cell;
    }
  }
  const auto [ours, theirs] = std::ranges::mismatch(decoded, dissected);
  if (ours != decoded.end()) FAIL("frame " << ours->first.first << ": " << ours->first.second);
  CHECK(dissected.size() == decoded.size());
  return keys;
}

/// Of each opcode one frame, in whose headers no two bytes are the same.
Frames roce_frames() {
  Frames frames;
  for (unsigned opcode = 0; opcode < 256; ++opcode) {
    const wire::DescriptorPtr frame = wire::new_descriptor();
    wire::put_roce(*frame, {.bth = {.dest_qp = 9}}, 64);
    frame->payload[0] = static_cast<std::uint8_t>(opcode);
    for (std::uint8_t byte = 1; byte <= 64; ++byte) frame->payload.push_back(byte);
    frames.push_back(wire::build_roce_frame(*frame));
  }
  return frames;
}

/// Random bits, behind a first byte that gives each type its turn. Some end early.
Frames random_uet_frames(const wire::WireConfig& config) {
  testbench::Random random(1);
  Frames frames;
  for (unsigned count = 0; count < 2000; ++count) {
    wire::Packet packet{.pds = {.type = wire::PdsType::kUudRequest}};
    if (random.chance(0.3)) packet.encapsulation = wire::Encapsulation::kNative;
    if (random.chance(0.3)) packet.ip.src = packet.ip.dst = *wire::IpAddress::parse("fd00::1");
    packet.ip.dscp = random.one_of<std::uint8_t>({0, 0, 0, 0, 46, 8, 16});
    packet.entropy = 60'000;
    const std::vector<std::uint8_t> rest(random.chance(0.2) ? random.below(80) : 90);
    std::vector<std::uint8_t>& frame = frames.emplace_back(wire::build_frame(packet, rest, config));
    const std::span pds = std::span(frame).last(4 + rest.size());
    for (std::uint8_t& byte : pds) byte = random.any<std::uint8_t>();
    const unsigned next_hdr =
        random.chance(0.7) ? random.one_of({3U, 3U, 4U, 5U}) : random.any<unsigned>() % 16;
    pds[0] = static_cast<std::uint8_t>(count % 16 << 3 | next_hdr >> 1);
    pds[1] = static_cast<std::uint8_t>((next_hdr & 1) << 7 | (pds[1] & 0x7F));
    if (random.chance(0.2)) pds[2] = random.one_of<std::uint8_t>({0x0D, 0x17});
    if (pds.size() <= 32) continue;
    pds[12] = random.one_of<std::uint8_t>({0x03, 0x10, 0xE0, 0xE7, pds[12]});
    if (random.chance(0.7)) pds[32] = random.one_of<std::uint8_t>({0x10, 0x11});
  }
  return frames;
}

TEST_CASE("Wireshark's dissector gives decode's fields of every type", "[dissector]") {
  const test::TempDir folder;
  write_frames(folder / "a.pcapng", random_uet_frames({}));
  const std::set<std::string> keys = compare_with_decode(folder / "a.pcapng");
  for (const char* key :
       {"rtt_echo", "credit", "nccx_type", "ctl_type", "ses_message_offset", "ses_data",
        "ses_match_bits", "ses_header_data", "expected_psn", "ctl_message_id", "sack_base"}) {
    CHECK(keys.contains(key));
  }

  Frames frames = random_uet_frames({.udp_port = 5555, .ip_protocol = 254});
  for (std::size_t i = 0; i < frames.size(); i += 3) {
    wire::mend_trailer(frames[i], {.udp_port = 5555, .ip_protocol = 254, .crc = true});
  }
  write_frames(folder / "b.pcapng", frames);
  CHECK(compare_with_decode(
            folder / "b.pcapng",
            "--timestamps --set wire.udp_port=5555 --set wire.ip_protocol=254 --set wire.crc=true",
            "-o uenic.timestamps:TRUE -o uenic.udp_port:5555 -o uenic.ip_protocol:254 "
            "-o uenic.crc:TRUE")
            .contains("tx_timestamp"));
}

TEST_CASE("Wireshark's dissector gives decode's fields of others' captures", "[dissector]") {
  for (const char* name : {"mixed_noise.pcap", "mixed_snap96.pcap", "xdp2_sample.pcap"}) {
    CAPTURE(name);
    const auto capture = test::shared_path(std::string("captures/") + name);
    if (!capture) return;
    compare_with_decode(*capture);
  }
}

TEST_CASE("Wireshark's dissector finds the CRC right in another's capture", "[dissector]") {
  const auto capture = test::shared_path("captures/uet_native_crc.pcap");
  if (!capture) return;
  std::string all_right;
  for (int frame = 0; frame < 42; ++frame) all_right += "1\n";
  CHECK(dissect(*capture, "-o uenic.crc:TRUE -e uenic.crc_ok") == all_right);
}

TEST_CASE("Wireshark's dissector sums up a recorded exchange", "[dissector]") {
  const auto capture = test::shared_path("interop/fix1-close.pcap");
  if (!capture) return;
  CHECK(dissect(*capture, "-Y 'frame.number in {1,8,9}' -e _ws.col.Info") ==
        "ROD_REQ pdc 1 SYN psn=1973840326 send\n"
        "ACK pdc 1 > 1 cack=1973840327 req=clear none_yet=ok\n"
        "CONTROL clear pdc 1 > 1 psn=0 clear_psn=1973840327\n");
}

TEST_CASE("Wireshark's dissector lists an NPM report's records, and flags a short one",
          "[dissector]") {
  std::vector<std::uint8_t> report = wire::build_npm(
      {7, 0x8000'0001, 5'000'000'000, {{1, 2, 3, 4, 5, 6}, {11, 12, 13, 14, 15, 16}}});
  Frames frames = {wire::build_npm_frame({}, report)};
  report.pop_back();
  frames.push_back(wire::build_npm_frame({}, report));
  const test::TempDir folder;
  write_frames(folder / "a.pcapng", frames);
  const auto fields = {"seq",  "switch_id", "timestamp_ns", "pdcid",      "entropy",
                       "port", "drop_prob", "queue_depth",  "flow_depth", "bad"};
  CHECK(dissect(folder / "a.pcapng", fmt::format("-E 'separator=;' -e uenic_npm.{}",
                                                 fmt::join(fields, " -e uenic_npm."))) ==
        "7;2147483649;5000000000;1,11;2,12;3,13;4,14;5,15;6,16;\n;;;;;;;;;1\n");
}

TEST_CASE("decode gives the headers of every RoCEv2 opcode as tshark does", "[decode]") {
  const test::TempDir dir;
  write_frames(dir / "a.pcapng", roce_frames());
  const std::vector<boost::json::object> frames = decode_all_fields(dir / "a.pcapng");
  REQUIRE(frames.size() == 256);
  // tshark gives an atomic's address and key the names of the RETH's.
  const std::map<std::string, std::vector<std::string>> keys_by_field = {
      {"rdeth.eecnxt", {"rdeth_ee_context"}},
      {"deth.q_key", {"deth_qkey"}},
      {"deth.srcqp", {"deth_src_qp"}},
      {"reth.va", {"reth_va", "atomic_va"}},
      {"reth.r_key", {"reth_rkey", "atomic_rkey"}},
      {"reth.dmalen", {"reth_length"}},
      {"atomiceth.swapdt", {"atomic_swap_add"}},
      {"atomiceth.cmpdt", {"atomic_compare"}},
      {"aeth.syndrome", {"aeth_syndrome"}},
      {"aeth.msn", {"aeth_msn"}},
      {"atomicacketh.origremdt", {"atomic_original"}},
      {"immdt", {"immdt"}},
      {"ieth", {"ieth_rkey"}}};
  std::string options = "-E occurrence=l";
  for (const auto& [field, keys] : keys_by_field) options += " -e infiniband." + field;
  const std::vector<std::string> lines = parts_of(dissect(dir / "a.pcapng", options), '\n');
  // It knows neither XRC nor the two newest operations, and reads a reliable datagram 8 bytes
  // later than Linux's soft RoCE does.
  for (unsigned opcode = 0; opcode < 0xA0; ++opcode) {
    if (opcode == 0x1C || opcode == 0x1D || opcode >> 5 == 2) continue;
    const std::vector<std::string> cells = parts_of(lines.at(opcode), '\t');
    for (auto cell = cells.begin(); const auto& [field, keys] : keys_by_field) {
      std::optional<std::uint64_t> ours;
      for (const std::string& key : keys) {
        if (const boost::json::value* value = frames[opcode].if_contains(key)) {
          ours = value->is_string() ? std::stoull(value->as_string().c_str(), nullptr, 0)
                                    : value->to_number<std::uint64_t>();
        }
      }
      const int base = field == "immdt" || field == "ieth" ? 16 : 0;
      CAPTURE(opcode, field, *cell);
      CHECK(ours == (cell->empty()
                         ? std::nullopt
                         : std::optional<std::uint64_t>(std::stoull(*cell, nullptr, base))));
      ++cell;
    }
  }
  CHECK(frames[0x4B].at("rdeth_ee_context") == 0x020304);
  CHECK(frames[0x4B].at("deth_src_qp") == 0x0A0B0C);
  CHECK(frames[0x4B].at("immdt") == 0x1D1E1F20);
  CHECK(frames[0x51].at("aeth_syndrome") == 5);
  CHECK(frames[0xAB].at("xrceth_srq") == 0x020304);  // XRC's WRITE with immediate data
  CHECK(frames[0xAB].at("reth_va") == "0x05060708090a0b0c");
  CHECK(frames[0xAB].at("immdt") == 0x15161718);
  CHECK(frames[0xB1].at("aeth_syndrome") == 1);  // its ACK has no XRCETH
  CHECK(frames[0x1C].at("feth_placement") == 4);
  CHECK(frames[0x1C].at("reth_rkey") == 0x0D0E0F10);
  CHECK(frames[0x1D].at("reth_va") == "0x0102030405060708");
}

}  // namespace
}  // namespace uenic::app
