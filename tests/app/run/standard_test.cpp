// Whole runs with the standard's frames, and with the two ways in which READ data returns.
#include <catch2/catch.hpp>
#include <sstream>

#include "tests/support/scenario_run.hpp"

namespace uenic::test {
namespace {

TEST_CASE("The standard preset puts a CRC and nothing of the extension on the wire", "[standard]") {
  const std::string engine = GENERATE("tlm", "cosim");
  const std::string encapsulation = GENERATE("udp", "ip");
  const ScenarioRun run(vector_path("short_mix"),
                        set({"preset=standard", "wire.encapsulation=" + encapsulation}) +
                            Words{"--engine", engine, "--capture", "0", "--no-report"});
  REQUIRE(run.status == 0);
  const std::string capture = run.folder() / "0.pcapng";
  CHECK(run_uenic({"check", capture, "--set", "preset=standard"}).status == 0);

  std::istringstream frames(
      run_uenic({"decode", capture, "--set", "wire.crc=true", "--format", "jsonl", "--all-fields"})
          .out);
  int count = 0;
  for (std::string frame; std::getline(frames, frame); ++count) {
    CHECK_THAT(frame, Catch::Contains(R"("crc_ok":1)") && !Catch::Contains("ACK_CCX") &&
                          !Catch::Contains("_CC_REQ"));
  }
  const std::string other_port = run_uenic({"decode", capture, "--set", "wire.udp_port=9"}).out;
  CHECK((other_port.find("_REQ") == std::string::npos) == (encapsulation == "udp"));
  CHECK(count > 100);
}

TEST_CASE("Short READs, whose data is in ACKs, survive loss among long ones", "[standard]") {
  const ScenarioFile scenario(R"(format_version = 1
topology.hosts = 3
hw.connections = 4
fabric.loss_rate = "5%"
retransmit.backoff = 1
cc.min_rate = "10Gbps"
flow = [
  { src = 0, dst = 1, size = 400, message_size = 16, operation = "read", delivery = "rod" },
  { src = 0, dst = 1, size = 40001, message_size = 4000, operation = "read", delivery = "rod" },
  { src = 2, dst = 1, size = 200, message_size = 5, operation = "read" },
  { src = 2, dst = 0, size = 400, message_size = 17, operation = "read", after = [0, 1, 2] },
])");
  const ScenarioRun run(scenario.path, {"--engine", GENERATE("tlm", "cosim"), "--no-report"});
  CHECK(run.status == 0);
  CHECK(run.number("flows_ok") == 4);
  CHECK(run.number("delivery_faults") == 0);
}

}  // namespace
}  // namespace uenic::test
