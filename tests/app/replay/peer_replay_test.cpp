// What a replay makes of a peer's responses, and of frames that are not the peer's.
#include <catch2/catch.hpp>

#include "tests/app/replay/replay_run.hpp"
#include "tests/support/files.hpp"
#include "tlm/wire/parse.hpp"

namespace uenic::test {
namespace {

TEST_CASE("A response that is no success is an event, and the connection goes on", "[replay]") {
  const ReplayRun run =
      replay_trace(R"(
connection a responses start=100
0    send a 1 key=0xBAD
1us  send a 1
4us  ack a 0 cack=-1 code=bad_key req=clear
5us  ack a 1 cack=-1)",
                   {"--engine", GENERATE(from_range(kEngines)), "--until", "1ms"});
  REQUIRE(run.status == 0);
  const Objects responses = run.events_of("response");
  REQUIRE(responses.size() == 1);
  CHECK(responses[0].at("psn") == 100);
  CHECK(responses[0].at("return_code") == 0x1C);
  CHECK(run.summary.at("outstanding") == 0);
  CHECK(run.summary.at("retransmits") == 0);
  CHECK(run.summary.at("errors") == 0);
}

TEST_CASE("READ data with an error code is a response too", "[replay]") {
  const ReplayRun run = replay_trace(R"(
connection a responses start=100
connection back returns=a
0    send a 1 op=read
4us  ack a 0
5us  send back 1 code=bad_key)",
                                     {"--engine", GENERATE(from_range(kEngines))});
  const Objects responses = run.events_of("response");
  REQUIRE(responses.size() == 1);
  CHECK(responses[0].at("psn") == 100);
  CHECK(responses[0].at("return_code") == 0x1C);
}

TEST_CASE("A connection closes with the answer to its close, and resends no more", "[replay]") {
  const std::string answer = GENERATE("ack a 1 cack=0", "nack a 1 code=0x0e spdcid=0");
  const ReplayRun run =
      replay_trace("connection a responses\n0 send a 1\n4us ack a 0\n5us close a\n9us " + answer,
                   {"--engine", GENERATE(from_range(kEngines)), "--until", "2ms"});
  const Objects closes = run.events_of("close");
  REQUIRE(closes.size() == 1);
  CHECK(closes[0].at("time_ns").to_number<double>() == Approx(9000).margin(100));
  CHECK(run.summary.at("retransmits") == 0);
  CHECK(run.summary.at("errors") == 0);
}

TEST_CASE("An ACK that is damaged or a stranger's acknowledges nothing, and is counted",
          "[replay]") {
  const auto [fault, cause] =
      GENERATE(table<std::string, std::string>({{"source=10.0.0.99", "wrong_peer"},
                                                {"spdcid=77", "wrong_peer"},
                                                {"damage=checksum", "bad_checksum"},
                                                {"damage=length", "bad_length"},
                                                {"damage=crc", "bad_crc"}}));
  CAPTURE(fault);
  const ReplayRun run =
      replay_trace("connection a crc\n0 send a 2\n3us ack a 0\n4us ack a 1 " + fault,
                   {"--engine", GENERATE(from_range(kEngines)), "--set", "wire.crc=true"});
  REQUIRE(run.status == 0);
  const Objects ignored = run.events_of("ignored");
  REQUIRE(ignored.size() == 1);
  CHECK(ignored[0].at("cause") == cause.c_str());
  CHECK(run.summary.at("outstanding") == 1);
  CHECK(run.summary.at("counters").at("rx_" + cause) == 1);
}

TEST_CASE("In the reference provider's place, the NIC answers SUET and closes once", "[replay]") {
  const auto capture = shared_path("interop/fix1-close.pcap");
  if (!capture) return;
  const ReplayRun run =
      run_replay(*capture, {"--nic", "10.0.0.1", "--engine", GENERATE(from_range(kEngines))});
  REQUIRE(run.status == 0);
  CHECK(run.events_of("close").size() == 1);
  CHECK_THAT(run.err, !Catch::Contains("duplicates"));
  int successes = 0;
  int refused_closes = 0;
  for (const TimedFrame& sent : run.sent) {
    const wire::ParsedFrame frame = wire::parse_frame(sent.bytes);
    if (frame.pds.is_nack()) {
      CHECK(frame.pds.nack_code == 0x0E);
      ++refused_closes;
    } else if (frame.pds.next_hdr == 4 && frame.ses.return_code == 1) {
      ++successes;
    }
  }
  CHECK(successes == 10);  // one for each of its messages
  CHECK(refused_closes == 10);
}

}  // namespace
}  // namespace uenic::test
