#include <algorithm>
#include <catch2/catch.hpp>
#include <map>
#include <random>

#include "tests/support/hex.hpp"
#include "tlm/wire/build.hpp"
#include "tlm/wire/parse.hpp"

namespace uenic::wire {
namespace {

using test::ByteVector;
using test::hex;

const std::string kMacs = "020000000002 020000000001";
const std::string kIpv4 = "0800 45BA0028 00004000 40112609 0A000001 0A000002";
const std::string kIpv6Addresses =
    "FD000000000000000000000000000001 FD000000000000000000000000000002";
const std::string kUdpAck = "C00012B9 00140000 38200003 00001000 00070005";

/// The packet that the strings above spell out.
Packet plain_ack() {
  return {.ethernet = {.dst = {2, 0, 0, 0, 0, 2}, .src = {2, 0, 0, 0, 0, 1}},
          .ip = {.src = IpAddress::parse("10.0.0.1").value(),
                 .dst = IpAddress::parse("10.0.0.2").value(),
                 .dscp = 46,
                 .ecn = 2},
          .entropy = 0xC000,
          .pds = {.type = PdsType::kAck,
                  .flags = kFlagMarked,
                  .spdcid = 7,
                  .dpdcid = 5,
                  .ack_psn_offset = 3,
                  .cack_psn = 4096}};
}

Packet write_request() {
  Packet packet = plain_ack();
  packet.ip.dscp = 0;
  packet.pds = {.type = PdsType::kRudRequest, .next_hdr = kNextHdrRequest, .psn = 9};
  packet.ses = {.opcode = kSesWrite, .eom = true, .message_id = 77, .job_id = 5};
  return packet;
}

std::string status_of(const ByteVector& frame, const WireConfig& config = {}) {
  return std::string(status_name(parse_frame(frame, config).status));
}

/// The plain IPv4 ACK with some bytes changed.
ByteVector edited_ack(const std::map<std::size_t, std::uint8_t>& edits) {
  ByteVector frame = hex(kMacs + kIpv4 + kUdpAck);
  for (const auto& [at, value] : edits) frame.at(at) = value;
  return frame;
}

class RandomFrames {
 public:
  std::uint32_t below(std::size_t limit) { return static_cast<std::uint32_t>(random_() % limit); }

  ByteVector bytes(std::size_t count) {
    ByteVector result(count);
    for (std::uint8_t& byte : result) byte = static_cast<std::uint8_t>(random_());
    return result;
  }

  Packet packet() {
    Packet packet;
    packet.ethernet.vlan_count = static_cast<std::uint8_t>(below(3));
    for (unsigned tag = 0; tag < packet.ethernet.vlan_count; ++tag) {
      packet.ethernet.vlans[tag] = {below(2) == 0 ? kTpidCustomer : kTpidService,
                                    static_cast<std::uint16_t>(random_())};
    }
    const bool is_v6 = below(2) == 0;
    packet.ip = {.src = address(is_v6),
                 .dst = address(is_v6),
                 .dscp = static_cast<std::uint8_t>(17 + below(47)),
                 .ecn = static_cast<std::uint8_t>(below(4)),
                 .option_bytes = below(2) * (is_v6 ? 8 * below(40) : 4 * below(11))};
    packet.encapsulation = below(2) == 0 ? Encapsulation::kUdp : Encapsulation::kNative;
    packet.entropy = static_cast<std::uint16_t>(random_());
    // Reading random bytes fills exactly the fields that the type has.
    ByteVector header = bytes(44);
    header[0] = static_cast<std::uint8_t>((2 + below(13)) << 3 | below(3));
    packet.pds = read_pds(header);
    if (!packet.pds.is_control() && ses_header_bytes(packet.pds.next_hdr) != 0) {
      packet.ses = read_ses(packet.pds.next_hdr, bytes(44));
    }
    return packet;
  }

 private:
  IpAddress address(bool is_v6) {
    const ByteVector raw = bytes(16);
    return is_v6 ? IpAddress::v6(std::span(raw).first<16>())
                 : IpAddress::v4(std::span(raw).first<4>());
  }

  std::mt19937 random_{4793};
};

TEST_CASE("Frames are built and parsed as their literal bytes", "[wire]") {
  Packet packet = plain_ack();
  WireConfig config;
  std::string digits = kMacs;
  SECTION("IPv4 and UDP") { digits += kIpv4 + kUdpAck; }
  SECTION("two tags, IPv6 and an extension header") {
    packet.ethernet.vlan_count = 2;
    packet.ethernet.vlans = {{{kTpidService, 0x6001}, {kTpidCustomer, 2}}};
    packet.ip.src = IpAddress::parse("fd00::1").value();
    packet.ip.dst = IpAddress::parse("fd00::2").value();
    packet.ip.option_bytes = 8;
    digits +=
        "88A86001 81000002 86DD 6BA00000 001C3C40" + kIpv6Addresses + "11000104 00000000" + kUdpAck;
  }
  SECTION("IPv4 options, native IP and the CRC") {
    packet.ip.option_bytes = 4;
    packet.encapsulation = Encapsulation::kNative;
    config.crc = true;
    digits +=
        "0800 46BA002C 00004000 40FD2419 0A000001 0A000002 00000000"
        "C0000000 38200003 00001000 00070005 5EBD477A";
  }
  const ByteVector frame = hex(digits);
  CHECK(build_frame(packet, {}, config) == frame);
  const ParsedFrame parsed = parse_frame(frame, config);
  CHECK(parsed.status == FrameStatus::kOk);
  CHECK(static_cast<const Packet&>(parsed) == packet);
  CHECK(parsed.crc_ok.value_or(false) == config.crc);
}

TEST_CASE("Frames that only resemble UET are not UET", "[wire]") {
  CHECK(status_of(edited_ack({{13, 0x06}})) == "not_uet");  // ARP
  CHECK(status_of(edited_ack({{14, 0x65}})) == "not_uet");  // IP version
  CHECK(status_of(edited_ack({{14, 0x44}})) == "not_uet");  // IHL
  CHECK(status_of(edited_ack({{20, 0x20}})) == "not_uet");  // more fragments
  CHECK(status_of(edited_ack({{21, 0x01}})) == "not_uet");  // fragment offset
  CHECK(status_of(edited_ack({{23, 6}})) == "not_uet");     // TCP
  CHECK(status_of(edited_ack({{17, 23}})) == "not_uet");    // IP ends in the port
  CHECK(status_of(edited_ack({{34, 0x12}, {35, 0xB9}, {36, 0}})) == "not_uet");  // from the port
  CHECK(status_of(hex(kMacs + "81000001 81000002 81000003" + kIpv4 + kUdpAck)) == "not_uet");

  const ParsedFrame fragment = parse_frame(edited_ack({{21, 0x01}}));
  CHECK(fragment.has_ip);
  CHECK(fragment.ip.dst.to_string() == "10.0.0.2");
}

TEST_CASE("Checksums, the UDP length and Ethernet padding do not matter", "[wire]") {
  ByteVector frame = edited_ack({{24, 0}, {39, 1}, {40, 0xAA}});
  frame.resize(64, 0xFF);
  CHECK(status_of(frame) == "ok");
  CHECK(parse_frame(frame).payload_bytes == 0);
}

TEST_CASE("IPv6 extension headers are stepped over, but not a fragment header", "[wire]") {
  const auto chain = [](const std::string& last) {
    return hex(kMacs + "86DD 60000000 003C0040" + kIpv6Addresses + "2B00000000000000" +
               "3C01000000000000 0000000000000000" + last + "00000000000000 1100000000000000" +
               kUdpAck);
  };
  CHECK(parse_frame(chain("87")).pds == plain_ack().pds);
  CHECK(status_of(chain("2C")) == "not_uet");
}

TEST_CASE("The port and the protocol number are settings", "[wire]") {
  const WireConfig config{.udp_port = 0x12BA, .ip_protocol = 254};
  CHECK(status_of(edited_ack({}), config) == "not_uet");
  CHECK(status_of(edited_ack({{37, 0xBA}}), config) == "ok");
  CHECK(build_frame(plain_ack(), {}, config) == edited_ack({{37, 0xBA}}));
  CHECK(status_of(edited_ack({{23, 253}, {38, 0x38}}), config) == "not_uet");
  CHECK(status_of(edited_ack({{23, 254}, {38, 0x38}}), config) == "ok");
}

TEST_CASE("A UET frame gets the first status that applies", "[wire]") {
  constexpr std::size_t kIpLength = 17;
  constexpr std::size_t kType = 42;
  const auto snapped = [](const ByteVector& frame, std::size_t captured) {
    return std::string(
        status_name(parse_frame(std::span(frame).first(captured), frame.size()).status));
  };
  CHECK(status_of(edited_ack({{kIpLength, 41}, {kType, 0}})) == "cut_frame");
  CHECK(snapped(edited_ack({{kIpLength, 41}}), 38) == "cut_frame");
  CHECK(status_of(edited_ack({{kIpLength, 24}})) == "short_header");
  CHECK(snapped(edited_ack({{kIpLength, 29}, {kType, 0}}), 43) == "short_header");
  CHECK(snapped(edited_ack({{kType, 0}}), 43) == "truncated");
  CHECK(snapped(edited_ack({{kIpLength, 30}, {kType, 0}}), 44) == "bad_type");
  CHECK(status_of(edited_ack({{kType, 15 << 3}})) == "bad_type");
  CHECK(status_of(edited_ack({{kType, 31 << 3}})) == "bad_type");
  CHECK(snapped(edited_ack({{kIpLength, 30}, {kType, 1 << 3}}), 44) == "encrypted");
  CHECK(snapped(edited_ack({{kIpLength, 39}}), 44) == "short_header");
  CHECK(status_of(edited_ack({{kType, 8 << 3}})) == "short_header");
  CHECK(snapped(edited_ack({}), 53) == "truncated");
}

TEST_CASE("A request cut inside SES still shows its message boundary", "[wire]") {
  const ByteVector frame = build_frame(write_request(), ByteVector(100));
  const auto snapped = [&](std::size_t ses_bytes) {
    return parse_frame(std::span(frame).first(54 + ses_bytes), frame.size());
  };
  CHECK(snapped(3).ses_extent == SesExtent::kNone);
  CHECK(snapped(4).ses == Ses{.opcode = kSesWrite, .eom = true, .message_id = 77});
  CHECK(snapped(43).ses_extent == SesExtent::kFirstWord);
  CHECK(snapped(44).ses_extent == SesExtent::kWhole);
  CHECK(snapped(50).payload.size() == 6);
  CHECK(snapped(0).payload_bytes == 100);
}

TEST_CASE("Trimming keeps ECN and the UDP length, and hides SES and the CRC", "[wire]") {
  const WireConfig config{.crc = true};
  ByteVector frame = build_frame(write_request(), ByteVector(100), config);
  trim_frame(frame, 16);
  CHECK(frame == hex(kMacs + "0800 4542002C 00004000 4011267D 0A000001 0A000002" +
                     "C00012B9 00A80000 11800000 00000009 00000000 0102004D"));
  const ParsedFrame parsed = parse_frame(frame, config);
  CHECK(parsed.trimmed);
  CHECK(parsed.pds.psn == 9);
  CHECK(parsed.ses_extent == SesExtent::kNone);
  CHECK_FALSE(parsed.crc_ok.has_value());

  frame.pop_back();
  CHECK_THROWS_AS(trim_frame(frame, 8), std::invalid_argument);
}

TEST_CASE("The CRC covers the packet from the source address on", "[wire]") {
  const WireConfig config{.crc = true};
  const ByteVector frame = build_frame(write_request(), ByteVector(8), config);
  const std::map<std::size_t, bool> survives_change{
      {15, true}, {22, true}, {25, true}, {26, false}, {49, false}, {105, false}, {109, false}};
  for (const auto& [at, survives] : survives_change) {
    ByteVector changed = frame;
    changed.at(at) ^= 1;
    const ParsedFrame parsed = parse_frame(changed, config);
    CHECK(parsed.status == FrameStatus::kOk);
    CHECK(parsed.crc_ok.value() == survives);
  }
  CHECK_FALSE(parse_frame(std::span(frame).first(109), 110, config).crc_ok.has_value());
}

TEST_CASE("A packet that no frame can hold is refused", "[wire]") {
  Packet packet = plain_ack();
  ByteVector payload(65535 - 40);
  CHECK(build_frame(packet, payload).size() == 14 + 65535);
  SECTION("length") { payload.push_back(0); }
  SECTION("otherwise") {
    payload.clear();
    SECTION("type") { packet.pds.type = PdsType::kEncrypted; }
    SECTION("tags") { packet.ethernet.vlan_count = 3; }
    SECTION("versions") { packet.ip.dst = IpAddress::parse("fd00::2").value(); }
    SECTION("options") { packet.ip.option_bytes = GENERATE(2U, 44U); }
  }
  CHECK_THROWS_AS(build_frame(packet, payload), std::invalid_argument);
}

TEST_CASE("A built frame parses back, and so does each prefix as far as it goes", "[wire]") {
  RandomFrames random;
  for (int round = 0; round < 500; ++round) {
    CAPTURE(round);
    const Packet packet = random.packet();
    const ByteVector payload = random.bytes(random.below(20));
    const WireConfig config{.crc = random.below(2) == 0};
    const ByteVector frame = build_frame(packet, payload, config);
    const ParsedFrame parsed = parse_frame(frame, config);
    REQUIRE(static_cast<const Packet&>(parsed) == packet);
    REQUIRE(ByteVector(parsed.payload.begin(), parsed.payload.end()) == payload);
    REQUIRE(parsed.crc_ok.value_or(false) == config.crc);

    const std::size_t transport = 14 + 4U * packet.ethernet.vlan_count +
                                  (packet.ip.src.is_v6() ? 40 : 20) + packet.ip.option_bytes;
    const std::size_t pds_end = transport + (packet.encapsulation == Encapsulation::kUdp ? 8 : 4) +
                                pds_header_bytes(packet.pds.type);
    std::vector<FrameStatus> snapped;
    std::vector<FrameStatus> cut;
    for (std::size_t size = 0; size < frame.size(); ++size) {
      snapped.push_back(parse_frame(std::span(frame).first(size), frame.size(), config).status);
      cut.push_back(parse_frame(std::span(frame).first(size), config).status);
    }
    std::vector<FrameStatus> expected(transport + 4, FrameStatus::kNotUet);
    expected.resize(frame.size(), FrameStatus::kCutFrame);
    REQUIRE(cut == expected);
    expected.resize(transport + 4);
    expected.resize(pds_end, FrameStatus::kTruncated);
    expected.resize(frame.size(), FrameStatus::kOk);
    REQUIRE(snapped == expected);
  }
}

TEST_CASE("Damaged frames never lead the parser past the captured bytes", "[wire]") {
  RandomFrames random;
  std::map<FrameStatus, int> seen;
  for (int round = 0; round < 20'000; ++round) {
    ByteVector frame = build_frame(random.packet(), random.bytes(8));
    for (const std::uint8_t noise : random.bytes(random.below(12))) {
      frame[random.below(frame.size())] = noise;
    }
    const std::size_t captured = random.below(2) == 0 ? frame.size() : random.below(frame.size());
    const WireConfig config{.crc = random.below(2) == 0};
    const auto parse = [&] {
      return parse_frame(std::span(frame).first(captured), frame.size(), config);
    };
    const ParsedFrame before = parse();
    for (std::size_t at = captured; at < frame.size(); ++at) frame[at] ^= 0xFF;
    const ParsedFrame after = parse();
    ++seen[before.status];
    CAPTURE(round);
    REQUIRE((before.status == after.status && before.crc_ok == after.crc_ok &&
             static_cast<const Packet&>(before) == static_cast<const Packet&>(after)));
    REQUIRE((after.payload.empty() || &after.payload.back() < frame.data() + captured));
  }
  seen.erase(FrameStatus::kRoce);
  CHECK(seen.size() == 7);
}

}  // namespace
}  // namespace uenic::wire
