// `uenic replay` as a command: its inputs, its files, its limits and its refusals.
#include <fmt/format.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <numeric>
#include <random>

#include "testbench/capture/capture_reader.hpp"
#include "testbench/support/shell_quote.hpp"
#include "tests/app/replay/replay_run.hpp"
#include "tests/support/files.hpp"

namespace uenic::test {
namespace {

namespace fs = std::filesystem;
namespace json = boost::json;
using Catch::Contains;

// In whole microseconds, which every container can hold. Packet 4 is resent on its timeout.
constexpr const char* kStory = R"(uenic-trace 1
connection a start=1000
0    send a 5 gap=1us size=64
6us  ack a 0..3 gap=1us marked
25us resend a 4
29us ack a 4 retx
)";

struct Files {
  TempDir folder;
  fs::path story = folder / "story.pcap";

  Files() {
    write_file(folder / "story.trace", kStory);
    REQUIRE(run_uenic({"compile", folder / "story.trace", "--out", story}).status == 0);
  }

  [[nodiscard]] fs::path with(std::string_view bytes) const {
    write_file(folder / "other", bytes);
    return folder / "other";
  }
};

struct Container {
  bool pcapng = false;
  bool nanoseconds = false;
  bool big_endian = false;
};

/// The same frames with a date in 2025, which overflows 64 bits of picoseconds.
std::string saved_as(const fs::path& capture, const Container& form) {
  std::string file;
  const auto put = [&](std::size_t bytes, std::initializer_list<std::uint64_t> values) {
    for (const std::uint64_t value : values) {
      for (std::size_t i = 0; i < bytes; ++i) {
        file += static_cast<char>(value >> 8 * (form.big_endian ? bytes - 1 - i : i));
      }
    }
  };
  if (form.pcapng) {
    put(4, {0x0A0D0D0A, 28, 0x1A2B3C4D});
    put(2, {1, 0});
    put(4, {0xFFFFFFFF, 0xFFFFFFFF, 28, 1, 20});
    put(2, {1, 0});
    put(4, {65535, 20});
  } else {
    put(4, {form.nanoseconds ? 0xA1B23C4D : 0xA1B2C3D4});
    put(2, {2, 4});
    put(4, {0, 0, 65535, 1});
  }
  const std::uint64_t second = form.nanoseconds ? 1'000'000'000 : 1'000'000;
  testbench::CaptureReader reader(capture);
  while (const auto frame = reader.next()) {
    const std::uint64_t ns = 1'750'000'000'999'990'000 + static_cast<std::uint64_t>(frame->time_ns);
    const std::uint64_t time = ns / (1'000'000'000 / second);
    const std::size_t size = frame->bytes.size();
    const std::size_t padding = -size % 4;
    if (form.pcapng) {
      put(4, {6, 32 + size + padding, 0, time >> 32, time, size, size});
    } else {
      put(4, {time / second, time % second, size, size});
    }
    file.append(frame->bytes.begin(), frame->bytes.end());
    if (!form.pcapng) continue;
    file.append(padding, '\0');
    put(4, {32 + size + padding});
  }
  return file;
}

void check_refused(const Outcome& run, const std::string& words) {
  CHECK(run.status == 2);
  CHECK_THAT(run.err, Contains(words));
}

/// Each id sends one packet; then, last first, each has it acknowledged.
std::string one_packet_each(const std::vector<unsigned>& ids) {
  std::string lines;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    lines += fmt::format(
        "connection c{0} id={1} peer_id=1 start={2}\n{3} send c{0} 1 size=8\n{4} ack c{0} 0\n", i,
        ids[i], 7 * ids[i], 100 * i, 100 * (2 * ids.size() - i));
  }
  return lines;
}

}  // namespace

TEST_CASE_METHOD(Files, "A replay gives the same bytes twice", "[cli]") {
  for (const char* engine : kEngines) {
    CAPTURE(engine);
    const ReplayRun first = run_replay(story, {"--engine", engine});
    const ReplayRun second = run_replay(story, {"--engine", engine});
    REQUIRE(first.events_of("ack").size() == 5);
    CHECK(first.events_text == second.events_text);
    CHECK(first.summary_text == second.summary_text);
  }
}

TEST_CASE_METHOD(Files, "Every container gives the same replay", "[cli]") {
  const ReplayRun plain = run_replay(story);
  REQUIRE(plain.events_of("retransmit").size() == 1);
  for (const Container& form : std::vector<Container>{{},
                                                      {.nanoseconds = true},
                                                      {.big_endian = true},
                                                      {.nanoseconds = true, .big_endian = true},
                                                      {.pcapng = true},
                                                      {.pcapng = true, .big_endian = true}}) {
    CAPTURE(form.pcapng, form.nanoseconds, form.big_endian);
    CHECK(run_replay(with(saved_as(story, form))).events_text == plain.events_text);
  }
  for (const char* line : {"cat {0} | uenic replay -", "gzip <{0} | uenic replay -",
                           "gzip <{0} >{0}.gz && uenic replay {0}.gz"}) {
    CAPTURE(line);
    CHECK(run_replay_line(fmt::format(fmt::runtime(line), testbench::shell_quote(story.string())))
              .events_text == plain.events_text);
  }
}

TEST_CASE_METHOD(Files, "The summary has the keys that scripts rely on", "[cli]") {
  CHECK(run_replay(story).summary.at("engine") == "cosim");
  for (const char* engine : kEngines) {
    CAPTURE(engine);
    const json::object summary = run_replay(story, {"--engine", engine}).summary;
    CHECK(summary.at("format_version") == 1);
    CHECK(summary.at("engine") == engine);
    CHECK(summary.at("frames") == 11);
    CHECK(summary.at("mismatches") == 0);
    CHECK((summary.at("compared").as_int64() >= 11) == (summary.at("engine") == "cosim"));
    for (const char* block :
         {"ack_parser", "cflag_extractor", "rate_table", "sack_bitmap", "retransmit_timers"}) {
      CHECK(summary.at("latency_cycles").at(block).as_int64() > 0);
    }
  }
}

TEST_CASE_METHOD(Files, "The summary's settings repeat its run", "[cli]") {
  const ReplayRun first = run_replay(
      story, {"--set", "retransmit.timeout=6.5us", "--set", "retransmit.backoff=1.3", "--set",
              "cc.decrease_factor=2.7", "--set", "nic.clock=322.265625MHz", "--until", "27us"});
  REQUIRE(first.status == 0);
  REQUIRE(first.events_text != run_replay(story, {"--until", "27us"}).events_text);

  std::vector<std::string> arguments = {"--until", json::serialize(first.summary.at("until_ns"))};
  for (const auto& [key, value] : first.summary.at("settings").as_object()) {
    arguments.insert(arguments.end(),
                     {"--set", std::string(key) + '=' + value.as_string().c_str()});
  }
  const ReplayRun second = run_replay(story, arguments);
  CHECK(second.events_text == first.events_text);
  CHECK(second.summary_text == first.summary_text);
}

TEST_CASE_METHOD(Files, "Input that cannot be replayed is refused with its cause", "[cli]") {
  for (const char* command : {"replay", "decode"}) {
    CAPTURE(command);
    const auto run = [&](const fs::path& file) {
      return run_uenic({command, file, "--out", folder / "out"});
    };
    check_refused(run(folder / "absent.pcap"), "does not exist");
    check_refused(run(with("")), "is empty");
    check_refused(run(with("frame,psn\n1,1000\n2,1001\n3,1002\n")), "is not a capture");
  }
  CHECK_FALSE(fs::exists(folder / "out"));
  check_refused(run_replay(with(read_file(story).substr(0, 24))), "no UET");
  check_refused(run_replay(story, {"--set", "wire.udp_port=4794"}), "no UET");
  check_refused(run_replay(story, {"--nic", "10.0.0.9"}), "--nic 10.0.0.1");
}

TEST_CASE_METHOD(Files, "Bad usage is refused with its remedy", "[cli]") {
  check_refused(run_uenic({}), "usage");
  check_refused(run_uenic({"reply"}), "replay?");
  check_refused(run_uenic({"replay", story}), "--out");
  check_refused(run_uenic({"replay", "--out", folder / "out"}), "CAPTURE");
  check_refused(run_uenic({"replay", story, "--out", story}), "folder");
  check_refused(run_uenic({"decode", story, "--format", "csv"}), "jsonl");
  check_refused(run_replay(story, {"--engin", "tlm"}), "--engine?");
  check_refused(run_replay(story, {"--engine", "fpga"}), "cosim");
  check_refused(run_replay(story, {"--nic", "10.0.0"}), "IP address");
  check_refused(run_replay(story, {"--until", "soon"}), "--until");
  check_refused(run_replay(story, {"--set", "retransmit.timout=1us"}), "retransmit.timeout");
  check_refused(run_replay(story, {"--set", "hw.window=100"}), "hw.window");
}

TEST_CASE_METHOD(Files, "A capture cut in mid-frame gives the results up to the cut", "[cli]") {
  const std::string whole = read_file(story);
  const fs::path cut = with(whole.substr(0, whole.size() - 20));
  for (const char* engine : kEngines) {
    CAPTURE(engine);
    const ReplayRun run = run_replay(cut, {"--engine", engine});
    CHECK(run.status == 0);
    CHECK_THAT(run.err, Contains("warning") && Contains(" 11"));
    CHECK(run.events_of("ack").size() == 4);
    CHECK(run.summary.at("frames") == 10);

    const Outcome decoded = run_uenic({"decode", cut, "--format", "jsonl", "--engine", engine});
    CHECK(decoded.status == 0);
    CHECK_THAT(decoded.err, Contains("warning"));
    CHECK(parse_lines(decoded.out).size() == 10);
  }
}

TEST_CASE("What a replay has to skip or guess draws a warning", "[cli]") {
  CHECK_THAT(replay_trace("connection a\n0 send a 1\n1us send a 2 snap=54").err,
             Contains("were skipped (2, first at frame 2)") && Contains("snap length"));
  CHECK_THAT(replay_trace("connection a id=1\nconnection b id=1 peer=10.0.0.3\n"
                          "0 send a 1\n1us send b 1")
                 .err,
             Contains("another peer"));
  CHECK_THAT(replay_trace("connection a\n0 send a 3 gap=1us\n6us ack a 2 cack=-1").err,
             Contains("whole microseconds"));
  CHECK(replay_trace("connection a\n0 send a 1\n4us ack a 0").err.empty());
}

TEST_CASE("What a mirror port does to a capture is named", "[cli]") {
  const auto said = [](const std::string& lines) {
    return replay_trace(lines, {"--engine", "tlm", "--no-report"}).err;
  };
  CHECK_THAT(said("connection a\n0 send a 2"),
             Contains("gets no ACK") && Contains("one direction"));
  CHECK_THAT(said("connection a\n0 ack a 0 echo=none"), Contains("only one direction"));
  CHECK_THAT(said("connection a\n0 send a 1\n4us ack a 0\n4.1us ack a 0"),
             Contains("duplicates") && Contains("(1, first at frame 3)"));
  CHECK_THAT(said("connection a port=5000\n0 send a 1"), Contains("--set wire.udp_port=5000."));
  CHECK_THAT(said("connection a native protocol=254\n0 send a 1"),
             Contains("--set wire.ip_protocol=254."));
}

TEST_CASE("A thousand marked ACKs end at the floor, and a thousand clean ones at the ceiling",
          "[cli]") {
  const Objects acks = replay_trace(
                           "connection a\n0 send a 1 messages=2000 gap=20us size=64\n"
                           "14us ack a 0..999 marked gap=20us\n20004us ack a 1000..1999 gap=20us\n",
                           {"--set", "retransmit.timeout=1ms", "--no-report"})
                           .events_of("ack");
  REQUIRE(acks.size() == 2000);
  double gbps = 400;
  for (std::size_t n = 0; n < acks.size(); ++n) {
    const double depth = gbps < 400.0 / 256   ? 16
                         : gbps < 400.0 / 128 ? 8
                         : gbps < 400.0 / 64  ? 4
                                              : 2;
    gbps = n < 1000 ? std::max(gbps - gbps / depth, 0.01)
                    : std::min(gbps * 9 / 8 + std::min(gbps / 8, 4.0), 400.0);
    CAPTURE(n);
    // Going on from the NIC's whole Mb/s keeps their rounding from adding up.
    const double exact = std::exchange(gbps, acks[n].at("rate_gbps").to_number<double>());
    REQUIRE(gbps == Approx(exact).margin(0.0016));
  }
  CHECK(acks[999].at("rate_gbps") == 0.01);
  CHECK(gbps == 400);
}

TEST_CASE("A storm of resends that outlasts --until brings no later tick", "[cli]") {
  std::string lines;
  for (int i = 0; i < 32; ++i) {
    lines += fmt::format("connection c{0}\n{1} send c{0} 256 gap=1 size=8\n", i, 256 * i);
  }
  for (const char* engine : kEngines) {
    CAPTURE(engine);
    // Each message expires once, at 20 us; its next deadline is 40 us or later.
    const ReplayRun run = replay_trace(
        lines, {"--engine", engine, "--until", "29us", "--set", "retransmit.tick=10us"});
    CHECK(run.status == 0);
    CHECK(run.events_of("retransmit").size() == 8192);
  }
}

TEST_CASE("Connections that are due at one tick are served oldest first", "[cli]") {
  std::string lines;
  for (int i = 0; i < 200; ++i) {
    lines += fmt::format("connection c{0}\n{1} send c{0} 1 size=8\n", i, 20 * i);
  }
  const ReplayRun run = replay_trace(lines, {"--until", "16us"});
  const auto resends = run.events_of("retransmit");
  REQUIRE(resends.size() == 200);
  for (const auto& resend : resends) {
    const std::int64_t deadline_ns = 10'000 + 20 * (resend.at("pdc").as_int64() - 1);
    CHECK(resend.at("time_ns").as_int64() >= deadline_ns);
    CHECK(resend.at("time_ns").as_int64() <= deadline_ns + 1100);
  }
}

TEST_CASE("A window takes all its packets, and one more names hw.window", "[cli][limits]") {
  for (const char* engine : kEngines) {
    CAPTURE(engine);
    CHECK(replay_trace("connection a\n0 send a 256 gap=10 size=8", {"--engine", engine}).status ==
          0);
    const ReplayRun run =
        replay_trace("connection a\n0 send a 257 gap=10 size=8", {"--engine", engine});
    check_refused(run, "hw.window");
    CHECK_THAT(run.err, Contains("frame 257") && Contains("--set hw.window=512"));
  }
  check_refused(replay_trace("connection a\n0 send a 2049 gap=1 size=8",
                             {"--engine", "tlm", "--set", "hw.window=2048"}),
                "largest value");
}

TEST_CASE("The pool takes all its packets, and one more names hw.packet_pool", "[cli][limits]") {
  std::string lines;
  for (int i = 0; i < 32; ++i) {  // 32 x 256 = 8192
    lines += fmt::format("connection c{0}\n{1}us send c{0} 256 gap=10 size=8\n", i, 3 * i);
  }
  for (const char* engine : kEngines) {
    CAPTURE(engine);
    const std::vector<std::string> options = {"--engine", engine, "--set",
                                              "retransmit.timeout=1ms"};
    CHECK(replay_trace(lines, options).status == 0);
    check_refused(replay_trace(lines + "connection more\n100us send more 1", options),
                  "hw.packet_pool");
  }
}

TEST_CASE("1024 connections of any ids are kept apart, and one more names hw.connections",
          "[cli][limits]") {
  std::vector<unsigned> arbitrary(65535);
  std::iota(arbitrary.begin(), arbitrary.end(), 1);
  std::shuffle(arbitrary.begin(), arbitrary.end(), std::mt19937(1));
  std::vector<unsigned> strided;  // alike in their low six bits
  for (unsigned i = 0; i < 1024; ++i) strided.push_back(64 * i + 63);
  const auto options = [](const char* engine) {
    return std::vector<std::string>{"--engine", engine, "--set", "retransmit.timeout=1ms"};
  };

  arbitrary.resize(1025);
  check_refused(replay_trace(one_packet_each(arbitrary), options("tlm")), "hw.connections");
  arbitrary.resize(1024);
  for (const std::vector<unsigned>& ids : {arbitrary, strided}) {
    Objects wanted;
    for (const unsigned id : ids) {
      wanted.push_back({{"pdc", id}, {"cack_psn", 7 * id}, {"newly_acked", 1}});
    }
    for (const char* engine : {"tlm", "cosim"}) {
      const ReplayRun run = replay_trace(one_packet_each(ids), options(engine));
      CAPTURE(engine, ids[0], run.err);
      CHECK(run.status == 0);
      CHECK_THAT(first_difference(wanted, run.events_of("ack")), Catch::Equals(""));
    }
  }
}

TEST_CASE_METHOD(Files, "The waves option writes an FST file", "[cli]") {
  REQUIRE(run_uenic({"replay", story, "--out", folder / "quiet"}).status == 0);
  CHECK_FALSE(fs::exists(folder / "quiet/waves.fst"));
  REQUIRE(run_uenic({"replay", story, "--waves", "--out", folder / "out"}).status == 0);
  // It opens with a block of type 0 and 329 bytes; the signals come after that.
  const std::string waves = read_file(folder / "out/waves.fst");
  CHECK(waves.substr(0, 9) == std::string("\0\0\0\0\0\0\0\x01\x49", 9));
  CHECK(waves.size() > 1000);

  CHECK(run_uenic({"replay", story, "--waves", "--out", folder / "out"}).status == 0);
  write_file(folder / "out/waves.fst", "mine");
  check_refused(run_uenic({"replay", story, "--waves", "--out", folder / "out"}), "did not write");
  CHECK(read_file(folder / "out/waves.fst") == "mine");
}

}  // namespace uenic::test
