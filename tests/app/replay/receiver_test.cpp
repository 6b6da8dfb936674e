// The NIC as the receiver of a capture's requests and reports, judged by the frames in tx.pcapng.
#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <functional>
#include <utility>

#include "testbench/capture/capture_writer.hpp"
#include "tests/app/replay/replay_run.hpp"
#include "tests/support/files.hpp"
#include "tests/support/hex.hpp"
#include "tlm/wire/build.hpp"
#include "tlm/wire/parse.hpp"

namespace uenic::test {
namespace {

using Lines = std::vector<std::string>;
using wire::kFlagAckRequest;
using wire::kFlagRetx;
using wire::kFlagSyn;

wire::IpAddress address(const char* text) { return wire::IpAddress::parse(text).value(); }

/// Writes a capture of requests, numbered from `start`, and collects the answers on each engine.
struct RemoteSender {
  std::string engine = GENERATE("tlm", "cosim");
  wire::Packet shape = {
      .ethernet = {.dst = {2, 0, 0, 0, 0, 2}, .src = {2, 0, 0, 0, 0, 1}},
      .ip = {.src = address("10.0.0.1"), .dst = address("10.0.0.2"), .ecn = wire::kEcnCapable},
      .entropy = 0xC123,
      .pds = {.type = wire::PdsType::kRudCcRequest, .spdcid = 5, .dpdcid = 7}};
  wire::Psn start = 1000;
  std::size_t payload_bytes = 100;
  std::int64_t now_ns = 0;
  std::int64_t gap_ns = 20;
  std::vector<TimedFrame> frames;
  std::vector<ByteVector> own_acks;  // the captured NIC's, which show its id

  ReplayRun run;
  std::vector<wire::Pds> answers;

  /// Its timestamp is 5000 plus its number.
  [[nodiscard]] wire::Packet request(int number, int flags = 0, bool marked = false) const {
    wire::Packet packet = shape;
    packet.pds.flags = static_cast<std::uint8_t>(flags);
    packet.pds.psn = start + static_cast<wire::Psn>(number);
    packet.pds.psn_offset = static_cast<std::uint16_t>(number);
    packet.pds.clear_psn_offset = static_cast<std::int16_t>(-1 - number);
    packet.pds.req_cc_state = static_cast<std::uint32_t>(5000 + number);
    if (marked) packet.ip.ecn = wire::kEcnCongestion;
    return packet;
  }
  void put(ByteVector bytes) {
    frames.push_back({std::exchange(now_ns, now_ns + gap_ns), std::move(bytes)});
    if (frames.size() == 1) now_ns += 1000;  // the first waits while the NIC takes its address
  }
  void put(const wire::Packet& packet) {
    put(wire::build_frame(packet, ByteVector(payload_bytes)));
    if (!packet.pds.syn()) return;
    own_acks.push_back(wire::build_frame({.ip = {.src = packet.ip.dst, .dst = packet.ip.src},
                                          .pds = {.type = wire::PdsType::kAck,
                                                  .spdcid = packet.pds.dpdcid,
                                                  .dpdcid = packet.pds.spdcid,
                                                  .cack_psn = packet.pds.psn}}));
  }
  void send(int number, int flags = 0, bool marked = false) { put(request(number, flags, marked)); }
  void send_all(int first, int last, bool marked = false) {
    for (int number = first; number <= last; ++number) send(number, 0, marked);
  }
  void send_trimmed(const wire::Packet& packet, std::uint8_t dscp) {
    ByteVector bytes = wire::build_frame(packet, ByteVector(payload_bytes));
    wire::trim_frame(bytes, dscp);
    put(bytes);
  }
  void control(std::uint8_t type, int number) {
    wire::Packet packet = request(number, kFlagAckRequest);
    packet.pds.type = wire::PdsType::kControl;
    packet.pds.next_hdr = type;
    put(wire::build_frame(packet));
  }

  /// Each answer as "ack PACKET/CUMULATIVE" or "nack PACKET CODE".
  Lines replay(const Lines& settings = {}) {
    const TempDir folder;
    testbench::CaptureWriter writer(folder / "requests.pcap");
    for (const TimedFrame& frame : frames) writer.write(frame.time_ns, frame.bytes);
    for (const ByteVector& ack : own_acks) writer.write(now_ns, ack);
    writer.close();
    Lines arguments = {"--nic", shape.ip.dst.to_string(), "--engine", engine, "--no-report"};
    for (const std::string& setting : settings)
      arguments.insert(arguments.end(), {"--set", setting});
    run = run_replay(folder / "requests.pcap", arguments);
    INFO(run.err);
    REQUIRE(run.status == 0);

    const auto number = [&](wire::Psn psn) { return static_cast<std::int32_t>(psn - start); };
    answers.clear();
    Lines lines;
    for (const TimedFrame& frame : run.sent) {
      const wire::Pds& pds = answers.emplace_back(wire::parse_frame(frame.bytes).pds);
      lines.push_back(pds.is_ack()
                          ? fmt::format("ack {}/{}", number(pds.ack_psn()), number(pds.cack_psn))
                          : fmt::format("nack {} {:02X}", number(pds.nack_psn), pds.nack_code));
    }
    UNSCOPED_INFO("on " << engine);
    return lines;
  }

  /// One field of each answer.
  template <typename Field>
  [[nodiscard]] std::vector<std::int64_t> each(Field field) const {
    std::vector<std::int64_t> values;
    for (const wire::Pds& pds : answers) {
      values.push_back(static_cast<std::int64_t>(std::invoke(field, pds)));
    }
    return values;
  }
};

using Values = std::vector<std::int64_t>;

struct QueueRecord {
  unsigned queue_bytes;
  unsigned pdcid = 1;
  unsigned drop_prob = 0;
  unsigned flow_bytes = 4096;
};

/// A trace's line with a report of switch 9, laid out here from the wire format.
std::string report_at(const char* time, unsigned seq, const std::vector<QueueRecord>& records,
                      unsigned version = 1, const char* surplus = "") {
  std::string digits =
      fmt::format("{:02x}{:02x}{:04x}{:08x}{:016x}", version, records.size(), seq, 9, 0);
  for (const QueueRecord& record : records) {
    digits += fmt::format("{:04x}c1230003{:04x}{:08x}{:08x}", record.pdcid, record.drop_prob,
                          record.queue_bytes, record.flow_bytes);
  }
  const ByteVector frame = wire::build_npm_frame(
      {.ip = {.src = address("10.9.9.9"), .dst = address("10.0.0.1")}}, hex(digits + surplus));
  return fmt::format("{} raw {:02x}\n", time, fmt::join(frame, ""));
}

/// Connections a, b and c have the ids 1 to 3, and a packet each under way. The ACK of a probe
/// shows a rate without moving it.
ReplayRun check_rates(const std::string& lines, const std::vector<double>& gbps,
                      const std::string& setting = "cc.algorithm=uec") {
  ReplayRun run;
  for (const char* engine : {"tlm", "cosim"}) {
    run = replay_trace(
        "connection a\nconnection b\nconnection c\n0 send a 1 size=8\n"
        "10 send b 1 size=8\n20 send c 1 size=8\n" +
            lines,
        {"--engine", engine, "--no-report", "--set", setting});
    CAPTURE(engine, run.err, run.events_text);
    REQUIRE(run.status == 0);
    std::vector<double> rates;
    for (const auto& ack : run.events_of("ack"))
      rates.push_back(ack.at("rate_gbps").to_number<double>());
    CHECK_THAT(rates, Catch::Approx(gbps).epsilon(1e-4));
  }
  return run;
}

std::string look_at(const char* time, const char* connection = "a") {
  return fmt::format("{} ack {} -1 probe\n", time, connection);
}

constexpr unsigned kMidQueue = 42'001;
constexpr unsigned kHighQueue = 168'001;

}  // namespace

TEST_CASE_METHOD(RemoteSender, "An ACK is the wire format's example, byte for byte", "[receiver]") {
  start = 4095;
  payload_bytes = 16'384 - 40 - 8 - 16;  // four of them count as 256 x 256 bytes
  gap_ns = 300;
  send_trimmed(request(0), 8);
  send(0, 0, true);
  send(1);
  send(3);
  wire::Packet last = request(4, 0, true);
  last.pds.req_cc_state = 1'000'000;
  put(last);
  const auto frame = [](const std::string& mpr) {
    return hex(
        "020000000001 020000000002 0800 45B8 0044 0000 4000 4011 25EF 0A000002 0A000001"
        "C123 12B9 0030 0000 48200003 00001000 00070005 E0" +
        mpr + "0000 00000000 0000000C 00020000 01000002 11020400 000F4240");
  };
  // The flush comes 2 x 128 ns after the last packet.
  Lines settings = {"ack.mid_stream=true", "ack.every=8", "ack.flush=1156"};
  REQUIRE(replay(settings).size() == 2);
  CHECK(run.sent[1].bytes == frame("02"));
  if (engine != "tlm") return;  // which needs no build for another window
  settings.emplace_back("hw.window=128");
  REQUIRE(replay(settings).size() == 2);
  CHECK(run.sent[1].bytes == frame("01"));
}

TEST_CASE_METHOD(RemoteSender, "A trimmed packet gets a NACK, and opens and fills nothing",
                 "[receiver]") {
  send_trimmed(request(0, kFlagSyn | kFlagRetx, true), 8);
  send(1);
  send(0, kFlagSyn);
  send_trimmed(request(1), 16);
  send(2, kFlagAckRequest);
  REQUIRE(replay() == Lines{"nack 0 01", "nack 1 0E", "ack 0/0", "nack 1 02", "ack 2/0"});
  CHECK(run.sent[0].bytes ==
        hex("020000000001 020000000002 0800 45B8 002C 0000 4000 4011 2607 0A000002 0A000001"
            "C123 12B9 0018 0000 50300100 000003E8 00000005 00000000"));
  CHECK(each(&wire::Pds::spdcid) == Values{0, 0, 7, 7, 7});
  CHECK(answers[4].rcvd_bytes == 2);  // 2 x 164 bytes
  CHECK_THAT(run.err, Catch::Contains("ack.mid_stream"));
}

TEST_CASE_METHOD(RemoteSender, "ACKs follow packets 4 and 8, and a flush answers 10",
                 "[receiver]") {
  gap_ns = 116;
  send(0, kFlagSyn);
  send_all(1, 10);
  REQUIRE(replay() == Lines{"ack 0/0", "ack 4/4", "ack 8/8", "ack 10/10"});
  CHECK(each(&wire::Pds::pkt_count) == Values{1, 4, 4, 2});
  CHECK(each(&wire::Pds::rtt_echo) == Values{5000, 5004, 5008, 5010});
  CHECK(each(&wire::Pds::service_time) == Values{0, 0, 0, 3});  // 500 - 116 ns
  CHECK(each(&wire::Pds::rcvd_bytes) == Values{1, 4, 6, 8});    // 8 + 16 + 100 + 40 bytes each
  CHECK(run.sent[3].time_ns - run.sent[2].time_ns == Approx(116 + 500).margin(5));
}

TEST_CASE_METHOD(RemoteSender, "SYN, AR and a duplicate are answered at once", "[receiver]") {
  send(1, kFlagSyn);  // any packet with SYN opens the connection
  send(0, kFlagSyn);
  send(2);
  send(3, kFlagAckRequest);
  send(1, kFlagRetx);
  send(6, kFlagAckRequest);
  send(6);
  REQUIRE(replay() == Lines{"ack 1/-1", "ack 0/1", "ack 3/3", "ack 1/3", "ack 6/3", "ack 6/3"});
  CHECK(each(&wire::Pds::retx) == Values{0, 0, 0, 1, 0, 0});
  CHECK(each(&wire::Pds::rcvd_bytes) == Values{1, 2, 3, 3, 4, 4});  // duplicates add nothing
  CHECK(each(&wire::Pds::ooo_count) == Values{1, 0, 0, 0, 1, 1});
  CHECK(run.summary.at("counters").at("rx_duplicates") == 2);
}

TEST_CASE_METHOD(RemoteSender, "SACK bits show what is beyond a hole, across the PSN wrap too",
                 "[receiver]") {
  start = GENERATE(1000U, 0xFFFFFFF8U, 0x7FFFFFF8U);
  CAPTURE(start);
  send(0, kFlagSyn);
  for (const int number : {1, 2, 4, 5}) send(number);
  for (const int number : {9, 70, 3}) send(number, kFlagAckRequest);
  REQUIRE(replay() == Lines{"ack 0/0", "ack 5/2", "ack 9/2", "ack 70/2", "ack 3/5"});
  // The base is packet 0, but for the ACK that must reach packet 70: there it is 64 - 56.
  CHECK(each(&wire::Pds::sack_psn_offset) == Values{0, -2, -2, 6, -5});
  CHECK(each(&wire::Pds::sack_bitmap) == Values{0, 0x30, 0x230, 0x4000000000000002, 0x200});
  CHECK(each(&wire::Pds::ooo_count) == Values{0, 2, 3, 4, 2});
}

TEST_CASE_METHOD(RemoteSender, "The advertised range counts 128 packets", "[receiver]") {
  send(0, kFlagSyn);
  replay();
  CHECK(each(&wire::Pds::mpr) == Values{2});
  if (engine != std::string_view("tlm")) return;  // the nightly suite has RTL of this size
  replay({"hw.window=128"});
  CHECK(each(&wire::Pds::mpr) == Values{1});
}

TEST_CASE_METHOD(RemoteSender, "A window that is full behind one hole slides on", "[receiver]") {
  send(0, kFlagSyn);
  send_all(1, 12);
  send_all(14, 267);
  send(268, kFlagAckRequest);  // 13 + 256 - 1
  send(269);
  send(13, kFlagAckRequest);
  send_all(269, 766);
  send(767, kFlagAckRequest);
  REQUIRE(replay({"ack.every=4095", "ack.flush=100us"}) ==
          Lines{"ack 0/0", "ack 268/12", "nack 269 0B", "ack 13/268", "ack 767/767"});
  CHECK(answers[1].sack_base() == start + 264 - 56);
  CHECK(each(&wire::Pds::sack_bitmap) == Values{0, (std::int64_t{1} << 61) - 1, 0, 0, 0});
  CHECK(each(&wire::Pds::ooo_count) == Values{0, 255, 0, 0, 0});
  CHECK(answers[4].rcvd_bytes == 492);  // 768 x 164 / 256
}

TEST_CASE_METHOD(RemoteSender, "The C-flag is the last packet's, and the counts stick at 255",
                 "[receiver]") {
  send(0, kFlagSyn);
  send_all(1, 3, true);
  send(4, kFlagAckRequest);
  send_all(5, 7);
  send(8, kFlagAckRequest, true);
  send_all(9, 308, true);
  send(309, kFlagAckRequest);
  send_all(310, 564);
  send(565, 0, true);
  REQUIRE(replay({"ack.every=4095", "ack.flush=20us"}) ==
          Lines{"ack 0/0", "ack 4/4", "ack 8/8", "ack 309/309", "ack 565/565"});
  CHECK(each(&wire::Pds::c_flag) == Values{0, 0, 1, 0, 1});
  CHECK(each(&wire::Pds::ce_count) == Values{0, 3, 1, 255, 1});
  CHECK(each(&wire::Pds::pkt_count) == Values{1, 4, 4, 255, 255});
}

TEST_CASE_METHOD(RemoteSender, "A request that does not fit its connection gets its NACK",
                 "[receiver]") {
  shape.pds.type = wire::PdsType::kRodCcRequest;
  send(0, kFlagSyn);
  send(2);  // out of order, and so not kept
  send(1, kFlagAckRequest);
  wire::Packet packet = request(2, kFlagSyn);
  packet.pds.psn_offset = 1;  // another start
  put(packet);
  packet = request(2);
  packet.pds.type = wire::PdsType::kRudCcRequest;
  put(packet);
  packet = request(2);
  packet.pds.spdcid = 6;
  put(packet);
  packet = request(2);
  packet.ip.src = address("10.0.1.1");
  put(packet);
  control(wire::kCtlAckRequest, 2);
  control(wire::kCtlAckRequest, 0);
  REQUIRE(replay() == Lines{"ack 0/0", "nack 2 0D", "ack 1/1", "nack 2 15", "nack 2 16",
                            "nack 2 0F", "nack 2 0F", "nack 2 12", "ack 0/1"});
  CHECK(answers[1].payload == start + 1);
  CHECK(answers[5].spdcid == 7);
  CHECK(answers[5].dpdcid == 6);
}

TEST_CASE_METHOD(RemoteSender, "A closed connection takes nothing, not even a late SYN",
                 "[receiver]") {
  send(0, kFlagSyn);
  send(1, kFlagAckRequest);
  control(wire::kCtlClose, 2);
  control(wire::kCtlClose, 2);
  send(0, kFlagSyn);
  send(3);
  wire::Packet again = request(500, kFlagSyn);
  again.pds.psn_offset = 0;
  put(again);
  send(0, kFlagSyn);
  REQUIRE(replay() == Lines{"ack 0/0", "ack 1/1", "ack 2/1", "nack 2 0E", "nack 0 0E", "nack 3 0E",
                            "ack 500/500", "nack 0 0E"});
  CHECK(each(&wire::Pds::rcvd_bytes) == Values{1, 2, 2, 0, 0, 0, 1, 0});
  CHECK(run.events_of("close").size() == 1);
  CHECK_THAT(run.err, !Catch::Contains("ack.mid_stream"));
}

TEST_CASE_METHOD(RemoteSender, "With no ACK to show its id, the NIC keeps its own", "[receiver]") {
  send(0, kFlagSyn);
  send(1, kFlagAckRequest);
  own_acks.clear();
  REQUIRE(replay() == Lines{"ack 0/0", "nack 1 0E"});
  CHECK(answers[0].spdcid >= 0x8000);
  CHECK_THAT(run.err, Catch::Contains("ack.mid_stream"));
  REQUIRE(replay({"ack.mid_stream=true"}) == Lines{"ack 0/0", "ack 1/1"});
  CHECK(answers[1].spdcid == 7);
}

TEST_CASE_METHOD(RemoteSender, "An answer takes the tags, IP version and entropy of its request",
                 "[receiver]") {
  shape.ethernet.vlan_count = 2;
  shape.ethernet.vlans = {{{0x88A8, 0x6064}, {0x8100, 0x00C8}}};
  shape.ip.src = address("fd00::1:1");
  shape.ip.dst = address("fd00::2");
  shape.encapsulation = wire::Encapsulation::kNative;
  shape.pds.type = wire::PdsType::kRudRequest;
  payload_bytes = 200;  // with 4 + 12 + 40, exactly 256
  send(0, kFlagSyn);
  shape.entropy = 0xABCD;
  send(1);
  REQUIRE(replay() == Lines{"ack 0/0", "ack 1/1"});
  const ByteVector headers =
      hex("020000000001 020000000002 88A86064 810000C8 86DD 6B800000 002C FD 40"
          "FD000000000000000000000000000002 FD000000000000000000000000010001 ABCD0000");
  const ByteVector& flushed = run.sent[1].bytes;
  REQUIRE(flushed.size() == headers.size() + 40);
  CHECK(ByteVector(flushed.begin(), flushed.end() - 40) == headers);
  CHECK(wire::parse_frame(run.sent[0].bytes).entropy == 0xC123);
  CHECK(each(&wire::Pds::rcvd_bytes) == Values{1, 2});
  CHECK(each(&wire::Pds::echo_valid) == Values{0, 0});  // these requests have no timestamp
}

TEST_CASE_METHOD(RemoteSender, "Each setting of the ACKs moves one", "[receiver]") {
  gap_ns = 100;
  send(0, kFlagSyn);
  for (int number = 1; number <= 6; ++number) send(number, 0, number == 1);
  CHECK(replay({"ack.every=3"}) == Lines{"ack 0/0", "ack 3/3", "ack 6/6"});
  CHECK(replay({"ack.on_mark=true"}) == Lines{"ack 0/0", "ack 1/1", "ack 5/5", "ack 6/6"});
  CHECK(replay({"ack.flush=150"}) == Lines{"ack 0/0", "ack 2/2", "ack 4/4", "ack 6/6"});
  REQUIRE(replay({"wire.extension=false"}) == Lines{"ack 0/0", "ack 4/4", "ack 6/6"});
  CHECK(each(&wire::Pds::type) == Values{8, 8, 8});
  CHECK(each(&wire::Pds::cc_type) == Values{0, 0, 0});
  CHECK(run.sent[0].bytes.size() == 14 + 20 + 8 + 32);
}

TEST_CASE_METHOD(RemoteSender, "The ids of one host fill every slot before one is refused",
                 "[receiver]") {
  for (shape.pds.spdcid = 1024; shape.pds.spdcid <= 2048; ++shape.pds.spdcid) send(0, kFlagSyn);
  Lines expected(1024, "ack 0/0");
  expected.insert(expected.end(), {"nack 0 04", "ack 0/0"});
  REQUIRE(replay() == expected);
  // The last ACK asks the holder of one of the slots to close.
  CHECK(answers.back().flags == wire::kFlagRequestClose);
  CHECK(answers.back().dpdcid / 1024 == 1);
}

TEST_CASE_METHOD(RemoteSender, "A closed connection keeps its slot for ack.linger", "[receiver]") {
  const bool ends_syn_early = GENERATE(false, true);
  gap_ns = 100;
  // Folded to 10 bits, the ids 1027 and 2048 are both 2, so they have the same home.
  for (shape.pds.spdcid = 1024; shape.pds.spdcid != 2048; ++shape.pds.spdcid) {
    send(0, kFlagSyn);
    if (shape.pds.spdcid == 1027 && ends_syn_early) send(1, kFlagAckRequest);
  }
  shape.pds.spdcid = 1027;
  control(wire::kCtlClose, ends_syn_early ? 2 : 1);
  now_ns += 10'000;
  shape.pds.spdcid = 2048;
  send(0, kFlagSyn);
  const auto is_refused = [&](const char* linger) {
    return std::ranges::count(replay({linger}), "nack 0 04") == 1;
  };
  // It counts from the first request without SYN, which came 112 us or 10 us ago.
  CHECK(is_refused(ends_syn_early ? "ack.linger=115us" : "ack.linger=12us"));
  CHECK(!is_refused(ends_syn_early ? "ack.linger=109us" : "ack.linger=7us"));
}

TEST_CASE_METHOD(RemoteSender, "The first hosts of many racks do not compete for slots",
                 "[receiver]") {
  for (int rack = 0; rack < 64; ++rack) {
    shape.ip.src = address(fmt::format("10.{}.{}.1", rack % 8, 32 * (rack / 8)).c_str());
    send(0, kFlagSyn);
  }
  CHECK(replay() == Lines(64, "ack 0/0"));
}

TEST_CASE("Each record of a report cuts its connection by its queue", "[npm]") {
  const std::string looks = look_at("2us", "a") + look_at("2.1us", "b") + look_at("2.2us", "c");
  const std::string edges =
      report_at("1us", 1, {{kHighQueue, 77}, {42'000, 1}, {kMidQueue, 2}, {kHighQueue, 3}}) + looks;
  check_rates(edges, {400, 300, 200});
  check_rates(edges, {400, 400 * 5.0 / 8, 100}, "cc.decrease_factor=4");
  check_rates(edges, {300, 300, 200}, "cc.npm_low=41999");
  check_rates(edges, {400, 300, 300}, "cc.npm_high=168001");
  check_rates(edges, {400, 400, 400}, "cc.weight_npm=0");
  // The upper edge, a short queue that drops, and a long one that holds nothing of the flow.
  check_rates(report_at("1us", 1, {{168'000, 1}, {0, 2, 1}, {kHighQueue, 3, 0, 0}}) + looks,
              {300, 200, 400});
}

TEST_CASE("Reports and marks together never take more than half within an RTT", "[npm]") {
  // With no sample yet, the RTT is taken to be the target of 5 us.
  check_rates(report_at("1us", 1, {{kMidQueue}}) + report_at("1.2us", 2, {{kMidQueue}}) +
                  look_at("1.5us") + report_at("2us", 3, {{kHighQueue}}) + look_at("2.5us") +
                  report_at("3us", 4, {{kMidQueue}, {kHighQueue}, {kHighQueue}}) +
                  look_at("3.5us") + report_at("7.5us", 5, {{kHighQueue}}) + look_at("8us"),
              {300, 200, 200, 100});
  check_rates(report_at("1us", 1, {{kHighQueue}}) + "4us ack a 0 marked\n", {200});
}

TEST_CASE("A report weighs on the ACKs after it until it ages out", "[npm]") {
  const std::string lines = report_at("1us", 1, {{kHighQueue, 1}, {kHighQueue, 2}}) +
                            "1.5us send a 1\n1.6us send b 1\n4.9us ack a 1\n5.1us ack b 1\n";
  // With the report s = 2/6; without it, an RTT far below the target raises the rate.
  check_rates(lines, {200 * (1 - 1.0 / 6), 200 * 9.0 / 8 + 4});
  check_rates(lines, {229, 229}, "cc.npm_max_age=3us");
}

TEST_CASE("A report that is old or malformed is counted and changes nothing", "[npm]") {
  const std::vector<QueueRecord> high = {{kHighQueue}};
  const ReplayRun run = check_rates(
      report_at("1us", 0xFFFF, {{0}}) + report_at("1.1us", 0xFFFF, high) +
          report_at("1.2us", 0xFFFE, high) + report_at("1.3us", 1, high, 2) +
          report_at("1.4us", 2, high, 1, "00") + report_at("1.5us", 3, {}) +
          report_at("1.6us", 4, std::vector<QueueRecord>(33, high[0])) + look_at("2us") +
          report_at("2.5us", 0, std::vector<QueueRecord>(32, high[0])) + look_at("3us"),
      {400, 200});
  CHECK(run.summary.at("counters").at("rx_npm_reports") == 2);
  CHECK(run.summary.at("counters").at("rx_npm_dropped") == 6);
}

}  // namespace uenic::test
