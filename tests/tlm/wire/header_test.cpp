#include <catch2/catch.hpp>
#include <map>

#include "tests/support/hex.hpp"
#include "tlm/wire/checksum.hpp"
#include "tlm/wire/ip_address.hpp"
#include "tlm/wire/nack_code.hpp"
#include "tlm/wire/pds.hpp"
#include "tlm/wire/ses.hpp"

namespace uenic::wire {
namespace {

using test::ByteVector;
using test::hex;

// Reader and writer share one layout, so each is held against literal bytes.
void check_pds(const std::string& digits, const Pds& pds) {
  CAPTURE(digits);
  const ByteVector bytes = hex(digits);
  CHECK(read_pds(bytes) == pds);
  ByteVector written(pds_header_bytes(pds.type));
  write_pds(pds, written);
  CHECK(written == bytes);
}

void check_ses(const std::string& digits, std::uint8_t next_hdr, const Ses& ses) {
  CAPTURE(digits);
  const ByteVector bytes = hex(digits);
  CHECK(read_ses(next_hdr, bytes) == ses);
  ByteVector written(ses_header_bytes(next_hdr));
  write_ses(next_hdr, ses, written);
  CHECK(written == bytes);
}

TEST_CASE("An ACK_CCX carries the CE count and the RTT echo", "[wire]") {
  Pds pds{.type = PdsType::kAckCcx,
          .flags = kFlagMarked,
          .spdcid = 7,
          .dpdcid = 5,
          .ack_psn_offset = 3,
          .cack_psn = 4096,
          .cc_type = 14,
          .mpr = 1,
          .sack_bitmap = 0x0C,
          .service_time = 2,
          .rcvd_bytes = 0x100,
          .ooo_count = 2,
          .ext_version = 1,
          .echo_valid = true,
          .ce_count = 2,
          .pkt_count = 4,
          .rtt_echo = 1'000'000};
  check_pds(
      "48200003 00001000 00070005 E0010000 00000000 0000000C "
      "00020000 01000002 11020400 000F4240",
      pds);
  CHECK(pds.ack_psn() == 4099);
  CHECK(pds.has_extension());

  SECTION("another version is opaque") { pds.ext_version = 2; }
  SECTION("another ccx_type is opaque") { pds.cc_type = 15; }
  CHECK_FALSE(pds.has_extension());
  CHECK_FALSE(pds.has_nscc_state());
}

TEST_CASE("Each PDS type has its fields in their places", "[wire]") {
  check_pds("1188FFFE 01020304 05060708", {.type = PdsType::kRudRequest,
                                           .next_hdr = 3,
                                           .flags = kFlagAckRequest,
                                           .spdcid = 0x0506,
                                           .dpdcid = 0x0708,
                                           .psn = 0x01020304,
                                           .clear_psn_offset = -2});
  check_pds("18048000 01020304 05069ABC", {.type = PdsType::kRodRequest,
                                           .flags = kFlagSyn,
                                           .spdcid = 0x0506,
                                           .psn = 0x01020304,
                                           .pdc_info = 9,
                                           .psn_offset = 0xABC,
                                           .clear_psn_offset = -32768});
  check_pds("68000000 00000000 00000000 A1B2C3D4",
            {.type = PdsType::kRudCcRequest, .req_cc_state = 0xA1B2C3D4});
  check_pds("70000000 00000000 00000000 A1B2C3D4",
            {.type = PdsType::kRodCcRequest, .req_cc_state = 0xA1B2C3D4});
  check_pds("20000000 01020304", {.type = PdsType::kRudiRequest, .pkt_id = 0x01020304});
  check_pds("2A800000 01020304",
            {.type = PdsType::kRudiResponse, .next_hdr = 5, .pkt_id = 0x01020304});
  check_pds("31800000", {.type = PdsType::kUudRequest, .next_hdr = 3});
  check_pds("3A04FF00 01020304 05060708", {.type = PdsType::kAck,
                                           .next_hdr = 4,
                                           .flags = kFlagRequestClose,
                                           .spdcid = 0x0506,
                                           .dpdcid = 0x0708,
                                           .ack_psn_offset = -256,
                                           .cack_psn = 0x01020304});
  check_pds("40000000 00000000 00000000 10FEFFF8 00000000 00000000 1122B344 55667788",
            {.type = PdsType::kAckCc,
             .cc_type = 1,
             .mpr = 254,
             .sack_psn_offset = -8,
             .service_time = 0x1122,
             .restore_cwnd = true,
             .rcv_cwnd_pend = 0x33,
             .rcvd_bytes = 0x445566,
             .ooo_count = 0x7788});
  check_pds("500017EE 01020304 05060708 090A0B0C", {.type = PdsType::kNack,
                                                    .spdcid = 0x0506,
                                                    .dpdcid = 0x0708,
                                                    .payload = 0x090A0B0C,
                                                    .nack_code = 0x17,
                                                    .vendor_code = 0xEE,
                                                    .nack_psn = 0x01020304});
  check_pds("60000100 00000000 00000000 00000000 F0000000 00000000 00000000 00000000",
            {.type = PdsType::kNackCcx, .cc_type = 15, .nack_code = 1});
  check_pds("5B08BEEF 01020304 05060708 090A0B0C", {.type = PdsType::kControl,
                                                    .next_hdr = kCtlProbe,
                                                    .flags = kFlagAckRequest,
                                                    .spdcid = 0x0506,
                                                    .dpdcid = 0x0708,
                                                    .psn = 0x01020304,
                                                    .probe_opaque = 0xBEEF,
                                                    .payload = 0x090A0B0C});
}

TEST_CASE("SACK bit 0 is the low bit of the bitmap's last byte", "[wire]") {
  const std::map<int, std::string> bitmaps{{0, "00000000 00000001"},
                                           {7, "00000000 00000080"},
                                           {8, "00000000 00000100"},
                                           {63, "80000000 00000000"}};
  for (const auto& [bit, digits] : bitmaps) {
    check_pds("40000000 00000000 00000000 00000000" + digits + "00000000 00000000",
              {.type = PdsType::kAckCc, .sack_bitmap = std::uint64_t{1} << bit});
  }
}

TEST_CASE("A flag bit means what its packet type says", "[wire]") {
  const auto meaning = [](const std::string& prologue) {
    const Pds pds = read_pds(hex(prologue + std::string(76, '0')));
    return std::string(pds.c_flag() ? "M" : "") + (pds.retx() ? "RETX" : "") +
           (pds.ack_request() ? "AR" : "") + (pds.probe() ? "P" : "") +
           (pds.nacks_rudi() ? "NT" : "") + (pds.syn() ? "SYN" : "");
  };
  const std::map<std::string, std::string> meanings{
      {"3840", ""},    {"3820", "M"},   {"3810", "RETX"}, {"3808", "P"},    {"3804", ""},
      {"3802", ""},    {"3801", ""},    {"1020", ""},     {"1010", "RETX"}, {"1008", "AR"},
      {"1004", "SYN"}, {"5020", "M"},   {"5008", "NT"},   {"5004", ""},     {"5820", ""},
      {"5808", "AR"},  {"5804", "SYN"}, {"2020", ""},     {"2820", "M"},    {"307F", ""}};
  for (const auto& [prologue, expected] : meanings) {
    CAPTURE(prologue);
    CHECK(meaning(prologue) == expected);
  }
}

TEST_CASE("Each SES header has its fields in their places", "[wire]") {
  check_ses(
      "01290102 03040506 07080A0B 11121314 15161718 21222324 31323334 35363738 "
      "41424344 45464748 51525354",
      3,
      {.opcode = kSesWrite,
       .delivery_complete = true,
       .relative_address = true,
       .som = true,
       .message_id = 0x0102,
       .ri_generation = 3,
       .job_id = 0x040506,
       .pid_on_fep = 0x708,
       .resource_index = 0xA0B,
       .buffer_offset = 0x1112131415161718,
       .initiator = 0x21222324,
       .memory_key = 0x3132333435363738,
       .header_data = 0x4142434445464748,
       .request_length = 0x51525354});
  check_ses("0556" + std::string(60, '0') + "00003FFE 45464748 00000000", 3,
            {.opcode = kSesSend,
             .version = 1,
             .initiator_error = true,
             .header_data_valid = true,
             .eom = true,
             .payload_length = 0x3FFE,
             .message_offset = 0x45464748});
  check_ses("81220102 03040506 0708090A", 4,
            {.opcode = kSesResponse,
             .list = 2,
             .return_code = 0x22,
             .message_id = 0x0102,
             .ri_generation = 3,
             .job_id = 0x040506,
             .modified_length = 0x0708090A});
  check_ses("02010102 00040506 0708290A 11121314 21222324", 5,
            {.opcode = kSesResponseWithData,
             .return_code = kSesReturnOk,
             .message_id = 0x0102,
             .job_id = 0x040506,
             .payload_length = 0x290A,
             .message_offset = 0x21222324,
             .modified_length = 0x11121314,
             .read_request_message_id = 0x0708});
}

TEST_CASE("PSNs compare and add across the wrap", "[wire][wrap]") {
  CHECK(psn_distance(1, 0xFFFFFFFE) == 3);
  CHECK(psn_distance(0xFFFFFFFE, 1) == -3);
  CHECK(psn_later(0, 0xFFFFFFFF));
  CHECK_FALSE(psn_later(5, 5));
  CHECK_FALSE(psn_later(0x80000000, 0));
  CHECK(Pds{.cack_psn = 0xFFFFFFFE, .sack_psn_offset = 2}.sack_base() == 0);
  CHECK(Pds{.psn = 0, .clear_psn_offset = -1}.clear_psn() == 0xFFFFFFFF);
  CHECK(Pds{.psn = 1, .psn_offset = 3}.start_psn() == 0xFFFFFFFE);
}

TEST_CASE("Every NACK code has its reaction", "[wire]") {
  std::map<NackReaction, ByteVector> codes;
  for (int value = 0; value < 256; ++value) {
    const auto code = static_cast<std::uint8_t>(value);
    codes[nack_reaction(code)].push_back(code);
  }
  CHECK(codes[NackReaction::kResend] == hex("010203 0B0D 12141A FDFE"));
  CHECK(codes[NackReaction::kLater] == hex("0405060708090A"));
  CHECK(codes[NackReaction::kRestart] == hex("17"));
  CHECK(codes[NackReaction::kIgnore] == hex("18"));
  CHECK(codes[NackReaction::kFail] == hex("0E0F 101113 1516 19 FF"));
}

TEST_CASE("The checksums give their published values", "[wire]") {
  CHECK(crc32c(hex("313233343536373839")) == 0xE3069283);
  CHECK(ipv4_checksum(hex("45000073 00004000 40110000 C0A80001 C0A800C7")) == 0xB861);
  CHECK(ipv4_checksum(hex("45000073 00004000 4011B861 C0A80001 C0A800C7")) == 0);
}

TEST_CASE("IP addresses are read and printed", "[wire]") {
  const IpAddress v4 = IpAddress::parse("10.0.200.1").value();
  CHECK(ByteVector(v4.bytes().begin(), v4.bytes().end()) == hex("0A00C801"));
  CHECK(v4.to_string() == "10.0.200.1");
  CHECK(IpAddress::parse("FD00:0::0:1").value().to_string() == "fd00::1");
  CHECK(IpAddress::parse("::").value() != IpAddress::parse("0.0.0.0").value());
  for (const char* text : {"", "10.0.0", "10.0.0.256", "10.0.0.1 ", "host", "fd00:::1"}) {
    CAPTURE(text);
    CHECK_FALSE(IpAddress::parse(text).has_value());
  }
}

}  // namespace
}  // namespace uenic::wire
