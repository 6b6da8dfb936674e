#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <catch2/catch.hpp>
#include <map>
#include <set>
#include <sstream>

#include "app/decode/decode_printer.hpp"
#include "testbench/capture/capture_reader.hpp"
#include "tests/support/files.hpp"

namespace uenic::app {
namespace {

namespace fs = std::filesystem;
using wire::FrameStatus;
using wire::ParsedFrame;
using wire::PdsType;

constexpr DecodeOptions kJsonl{.format = DecodeFormat::kJsonl};
constexpr DecodeOptions kAllJsonl{.format = DecodeFormat::kJsonl, .all_fields = true};

/// Each key's value as JSON text, by frame number.
using Fields = std::map<std::string, std::string>;
using FieldsByFrame = std::map<std::int64_t, Fields>;

FieldsByFrame read_jsonl(const std::string& text) {
  FieldsByFrame frames;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    const boost::json::value object = boost::json::parse(line);
    for (const auto& field : object.as_object()) {
      if (field.key() == "frame") continue;
      frames[object.at("frame").as_int64()][field.key()] = boost::json::serialize(field.value());
    }
  }
  return frames;
}

FieldsByFrame decode_file(const fs::path& path, const DecodeOptions& options,
                          const wire::WireConfig& config = {}) {
  std::ostringstream out;
  DecodePrinter printer(out, options);
  testbench::CaptureReader reader(path);
  while (const auto frame = reader.next()) {
    printer.print(frame->number, frame->time_ns,
                  wire::parse_frame(frame->bytes, frame->wire_length, config));
  }
  return read_jsonl(out.str());
}

fs::path beside(const fs::path& capture, const std::string& suffix) {
  const std::string name = capture.filename();
  return capture.parent_path() / (name.substr(0, name.find('.')) + suffix);
}

std::vector<fs::path> captures_in(const fs::path& folder) {
  std::vector<fs::path> captures;
  for (const fs::path& path : fs::directory_iterator(folder)) {
    if (path.filename().string().find(".pcap") != std::string::npos) captures.push_back(path);
  }
  return captures;
}

void check_frames(FieldsByFrame actual, const FieldsByFrame& expected) {
  CHECK(actual.size() == expected.size());
  for (const auto& [number, fields] : expected) {
    CAPTURE(number);
    REQUIRE(actual[number] == fields);
  }
}

ParsedFrame frame_of(FrameStatus status, const wire::Pds& pds = {}) {
  ParsedFrame frame;
  frame.status = status;
  frame.ip.src = wire::IpAddress::parse("10.0.0.2").value();
  frame.ip.dst = wire::IpAddress::parse("10.0.0.1").value();
  frame.pds = pds;
  return frame;
}

ParsedFrame extended_ack() {
  return frame_of(FrameStatus::kOk, {.type = PdsType::kAckCcx,
                                     .flags = 0x30,
                                     .spdcid = 7,
                                     .dpdcid = 5,
                                     .ack_psn_offset = -3,
                                     .cack_psn = 4096,
                                     .cc_type = 14,
                                     .mpr = 1,
                                     .sack_bitmap = 0x0C,
                                     .service_time = 9,
                                     .ext_version = 1,
                                     .echo_valid = true,
                                     .ce_count = 2,
                                     .pkt_count = 4,
                                     .rtt_echo = 1'000'000});
}

ParsedFrame stamped_request() {
  return frame_of(FrameStatus::kOk, {.type = PdsType::kRudCcRequest,
                                     .flags = 0x0C,
                                     .spdcid = 5,
                                     .psn = 4'000'000'000,
                                     .clear_psn_offset = -1,
                                     .req_cc_state = 0x01000002});
}

/// Prints frames 1500 ns apart.
std::string print(const std::vector<ParsedFrame>& frames, const DecodeOptions& options,
                  std::string* summary = nullptr) {
  std::ostringstream out;
  DecodePrinter printer(out, options);
  std::int64_t time_ns = 7'000'000'000;
  for (const ParsedFrame& frame : frames) {
    printer.print(printer.counts().frames + 1, time_ns += 1500, frame);
  }
  if (summary != nullptr) *summary = printer.counts().summary();
  return out.str();
}

Fields fields_of(const ParsedFrame& frame, const DecodeOptions& options) {
  return read_jsonl(print({frame}, options)).at(1);
}

TEST_CASE("Foreign captures decode to their expected values", "[decode][shared]") {
  const auto folder = test::shared_path("captures");
  if (!folder) return;
  const std::vector<fs::path> captures = captures_in(*folder);
  REQUIRE(captures.size() >= 20);
  for (const fs::path& capture : captures) {
    CAPTURE(capture);
    check_frames(decode_file(capture, kJsonl),
                 read_jsonl(test::read_file(beside(capture, ".expected.jsonl"))));
  }
}

TEST_CASE("All fields of foreign captures have their expected values", "[decode][shared]") {
  const auto folder = test::shared_path("captures");
  if (!folder) return;
  // The captures come without values for these, at least in some packets.
  static const std::set<std::string_view> kBeyondForeignValues = {"src_ip",
                                                                  "dst_ip",
                                                                  "clear_psn",
                                                                  "req",
                                                                  "ctl_name",
                                                                  "ctl_message_id",
                                                                  "sack_base",
                                                                  "credit",
                                                                  "ccc_id",
                                                                  "credit_target",
                                                                  "expected_psn",
                                                                  "start_psn",
                                                                  "ses_opcode_name",
                                                                  "ses_return_name",
                                                                  "ses_list",
                                                                  "ses_dc",
                                                                  "ses_ie",
                                                                  "ses_rel",
                                                                  "ses_hd",
                                                                  "ses_ri_generation",
                                                                  "ses_pid_on_fep",
                                                                  "ses_resource_index",
                                                                  "ses_initiator",
                                                                  "ses_memory_key",
                                                                  "ses_match_bits",
                                                                  "ses_header_data",
                                                                  "ses_read_request_message_id",
                                                                  "ses_data"};
  std::size_t compared = 0;
  for (const fs::path& capture : captures_in(*folder)) {
    const fs::path extra = beside(capture, ".extra.jsonl");
    if (!fs::exists(extra) || capture.stem() == "pfc") continue;
    CAPTURE(capture);
    const bool has_crc = capture.stem() == "uet_native_crc";
    FieldsByFrame expected = read_jsonl(test::read_file(beside(capture, ".expected.jsonl")));
    for (auto& [number, fields] : read_jsonl(test::read_file(extra))) {
      expected[number].merge(fields);
      if (has_crc || capture.stem() == "roce") expected[number]["crc_ok"] = "1";
    }
    FieldsByFrame actual = decode_file(capture, kAllJsonl, {.crc = has_crc});
    for (auto& [number, fields] : actual) {
      std::erase_if(fields, [&, frame = number](const auto& field) {
        return kBeyondForeignValues.contains(field.first) && !expected[frame].contains(field.first);
      });
      if (capture.stem() != "uet_flow") continue;
      // This capture comes without expected SES values.
      std::erase_if(fields, [](const auto& field) { return field.first.starts_with("ses_"); });
    }
    check_frames(actual, expected);
    compared += expected.size();
  }
  CHECK(compared >= 500);
}

TEST_CASE("The extension's fields appear only where an ACK carries them", "[decode]") {
  ParsedFrame frame = extended_ack();
  CHECK(print({frame}, kJsonl) ==
        R"({"frame":1,"pds_type":9,"next_hdr":0,"flags":48,"c_flag":1,"retx":1,"cack_psn":4096,)"
        R"("spdcid":7,"dpdcid":5,"ack_psn_offset":-3,"sack_psn_offset":0,)"
        R"("sack_bitmap":"0x000000000000000c","cc_type":14,"mpr":1,"ce_count":2,"pkt_count":4,)"
        R"("rtt_echo":1000000})"
        "\n");
  CHECK(fields_of(frame, kAllJsonl).at("service_time") == "9");
  CHECK(fields_of(frame, kAllJsonl).at("src_ip") == "\"10.0.0.2\"");
  CHECK(fields_of(frame, kAllJsonl).at("dst_ip") == "\"10.0.0.1\"");

  frame.pds.echo_valid = false;
  CHECK(fields_of(frame, kJsonl).contains("ce_count"));
  CHECK_FALSE(fields_of(frame, kJsonl).contains("rtt_echo"));

  frame.pds.ext_version = 2;
  CHECK_FALSE(fields_of(frame, kAllJsonl).contains("ce_count"));
  CHECK_FALSE(fields_of(frame, kAllJsonl).contains("service_time"));
}

TEST_CASE("A request's congestion state is a timestamp only when asked", "[decode]") {
  DecodeOptions options = kAllJsonl;
  CHECK(fields_of(stamped_request(), options).at("credit_target") == "2");
  CHECK_FALSE(fields_of(stamped_request(), options).contains("tx_timestamp"));
  options.timestamps = true;
  CHECK_FALSE(fields_of(stamped_request(), options).contains("credit_target"));
  options.all_fields = false;
  CHECK(fields_of(stamped_request(), options).at("tx_timestamp") == "16777218");
}

TEST_CASE("Every frame is counted, and the faulty ones are named", "[decode]") {
  std::vector<ParsedFrame> frames;
  for (const FrameStatus status :
       {FrameStatus::kNotUet, FrameStatus::kCutFrame, FrameStatus::kShortHeader,
        FrameStatus::kBadType, FrameStatus::kEncrypted, FrameStatus::kTruncated,
        FrameStatus::kRoce}) {
    frames.push_back(frame_of(status));
  }
  for (const bool crc_ok : {true, false}) {
    frames.push_back(frame_of(FrameStatus::kOk, {.type = PdsType::kUudRequest}));
    frames.back().crc_ok = crc_ok;
  }
  std::string summary;
  CHECK(print(frames, kJsonl, &summary) == R"({"frame":2,"malformed":"cut_frame"}
{"frame":3,"malformed":"short_header"}
{"frame":4,"malformed":"bad_type"}
{"frame":6,"truncated":1}
{"frame":7,"psn":0,"bth_opcode":0,"dest_qp":0}
{"frame":8,"pds_type":6,"next_hdr":0,"flags":0}
{"frame":9,"pds_type":6,"next_hdr":0,"flags":0,"crc_ok":0}
)");
  CHECK(summary ==
        "9 frames: 2 UET (1 with a bad CRC), 1 RoCEv2, 3 malformed, 1 truncated by the "
        "snap length, 1 encrypted (skipped), 1 other (skipped)");
}

TEST_CASE("The table is aligned, labels the extension and widens for IPv6", "[decode]") {
  ParsedFrame ipv6 = frame_of(FrameStatus::kBadType);
  ipv6.ip.src = wire::IpAddress::parse("2001:db8:1:2::abcd").value();
  ipv6.ip.dst = wire::IpAddress::parse("fd00::1").value();
  CHECK(
      print({frame_of(FrameStatus::kNotUet), stamped_request(), extended_ack(), ipv6,
             frame_of(FrameStatus::kTruncated)},
            {.timestamps = true}) ==
      R"(   frame        time_us  source           destination      type       spdcid dpdcid        psn  flags             details
       2          1.500  10.0.0.2         10.0.0.1         RUD_CC_REQ      5      - 4000000000  AR,SYN            clear_psn_offset=-1 [extension: tx_timestamp=16777218]
       3          3.000  10.0.0.2         10.0.0.1         ACK_CCX         7      5       4096  M,RETX            ack_psn_offset=-3 sack_psn_offset=0 sack_bitmap=0x000000000000000c cc_type=14 mpr=1 [extension: ce_count=2 pkt_count=4 rtt_echo=1000000]
   frame        time_us  source              destination         type       spdcid dpdcid        psn  flags             details
       4          4.500  2001:db8:1:2::abcd  fd00::1             malformed       -      -          -  -                 cause=bad_type
       5          6.000  10.0.0.2            10.0.0.1            truncated       -      -          -  -
)");
}

TEST_CASE("A frame older than the first has a negative time in the table", "[decode]") {
  std::ostringstream out;
  DecodePrinter printer(out, {});
  printer.print(1, 1000, stamped_request());
  printer.print(2, 950, stamped_request());
  CHECK_THAT(out.str(), Catch::Contains(" -0.050 "));
}

}  // namespace
}  // namespace uenic::app
