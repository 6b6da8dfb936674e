#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <map>
#include <sstream>

#include "tests/support/scenario_run.hpp"

namespace uenic::test {
namespace {

/// Each operation, in messages that end in short packets.
constexpr std::string_view kEveryOperation = R"(format_version = 1
transport = "roce"
topology.hosts = 3
roce = { ack_timeout = "50us", reset_time = "20us" }
flow = [
  { src = 1, dst = 0, size = 300001, message_size = 20001 },
  { src = 2, dst = 0, size = 300001, message_size = 20001, operation = "send" },
  { src = 1, dst = 2, size = 300001, message_size = 20001, operation = "read" },
  { src = 0, dst = 1, size = 0, after = [0] },
]
)";

TEST_CASE("RoCEv2 delivers every byte once through any fault", "[roce]") {
  const std::string recovery = GENERATE("go_back_n", "qp_error");
  const std::string fault = GENERATE("fabric.loss_rate=3%", "fabric.corruption_rate=3%",
                                     "fabric.reorder_rate=3%", "fabric.duplication_rate=10%");
  CAPTURE(recovery, fault);
  const ScenarioRun run(ScenarioFile(kEveryOperation).path,
                        set({"roce.recovery=" + recovery, fault}));
  REQUIRE(run.status == 0);
  CHECK(run.number("delivered_bytes") == 3 * 300'001);
  CHECK(run.number("data_packets") == 3 * 75 + 1);
  const bool loses = !fault.starts_with("fabric.duplication");
  CHECK((run.number("retransmits") > 0) == loses);
  CHECK((run.number("qp_resets") > 0) == (loses && recovery == "qp_error"));
}

TEST_CASE("A RoCEv2 flow takes the line's time, and fails on a dead link", "[roce]") {
  const ScenarioFile file(
      "format_version = 1\ntopology.hosts = 2\nflow = [{ src = 1, dst = 0, size = '400KiB' }]");
  // 100 frames of 4178 bytes and a RETH; the first again at the switch; an ACK twice; four links.
  const ScenarioRun run(file.path, set({"cc.algorithm=dcqcn"}));
  CHECK(run.number("max_fct_us") == Approx((417'816 + 4194 + 2 * 86) / 50e3 + 4).margin(0.001));

  const ScenarioRun dead(file.path, set({"transport=roce", "topology.dead_link=host0-switch0",
                                         "roce.ack_timeout=100us", "roce.retry_count=3"}));
  CHECK(dead.status == 1);
  CHECK(dead.number("retransmits") == 300);
  CHECK_THAT(dead.err, Catch::Contains("used up roce.retry_count"));
}

TEST_CASE("tshark and decode read a run's RoCEv2 and PFC frames", "[roce]") {
  const ScenarioRun run(
      ScenarioFile(std::string(kEveryOperation) + "drop = [{ flow = 1, packet = 2 }]").path,
      set({"fabric.pfc=true", "fabric.xoff=20KB", "fabric.ecn_min=0", "fabric.ecn_max=0"}) +
          Words{"--capture", "2"});
  REQUIRE(run.status == 0);
  const std::string capture = run.folder() / "2.pcapng";
  const Outcome tshark = run_shell(fmt::format(
      "tshark -n -r {} -T fields -E separator=, -e infiniband.bth.opcode -e ip.dsfield.dscp "
      "-e infiniband.aeth.syndrome -e macc.cbfc.enbv -e macc.cbfc.pause_time.c3",
      capture));
  REQUIRE(tshark.status == 0);
  std::map<std::string, unsigned> frames;
  std::istringstream lines(tshark.out);
  for (std::string line; std::getline(lines, line);) ++frames[line];
  CHECK(frames["12,26,,,"] == 15);    // READ requests
  CHECK(frames["13,26,31,,"] == 15);  // their first responses
  CHECK(frames["0,26,,,"] >= 15);     // the first of a SEND
  CHECK(frames["17,26,96,,"] == 1);   // the NAK
  CHECK(frames["129,48,,,"] > 0);     // CNPs
  CHECK(frames[",,,0x0008,65535"] > 0);
  CHECK(frames[",,,0x0008,0"] > 0);

  const Outcome decoded = run_uenic({"decode", capture, "--format", "jsonl", "--all-fields"});
  CHECK(decoded.out.find(R"("aeth_syndrome":96)") != std::string::npos);
  CHECK(decoded.out.find(R"("crc_ok":1)") != std::string::npos);
  CHECK(decoded.out.find(R"("crc_ok":0)") == std::string::npos);
}

TEST_CASE("PFC makes a fabric lossless for UET too", "[pfc]") {
  const Words small = {"fabric.buffer=100KB", "retransmit.timeout=1ms"};
  CHECK(ScenarioRun(vector_path("short_incast"), set(small)).number("drops") > 0);
  const std::string npm = GENERATE("fabric.npm=false", "fabric.npm=true");
  const ScenarioRun run(vector_path("short_incast"), set(small + Words{"fabric.pfc=true", npm}));
  REQUIRE(run.status == 0);
  CHECK(run.number("pauses") > 0);
  CHECK(run.number("drops") == 0);
}

TEST_CASE("Without PFC a stalled host's NIC drops", "[roce]") {
  const ScenarioRun run(vector_path("stalled_receiver"), set({"fabric.pfc=false"}));
  CHECK(run.status == 0);
  CHECK(run.number("drops_by_cause/receive_buffer") > 0);
}

TEST_CASE("What only the UET NIC has is refused under RoCEv2", "[roce]") {
  const auto [vector, arguments, message] = GENERATE(table<std::string, Words, std::string>({
      {"one_loss", {"--engine", "rtl"}, "is in the model only"},
      {"one_loss", {"--nic", "1=cosim"}, "is in the model only"},
      {"one_loss", {"--events", "1"}, "--events is for the UET NIC"},
      {"retune", {}, "[[ethtool]] is for the UET NIC"},
  }));
  const ScenarioRun run(vector_path(vector), arguments + set({"transport=roce"}));
  CHECK(run.status == 2);
  CHECK_THAT(run.err, Catch::Contains(message));
}

}  // namespace
}  // namespace uenic::test
