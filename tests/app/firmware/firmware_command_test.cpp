// The real firmware under `run` and `replay`: natively, on the RV32 core, under gdb, and broken.
#include <fmt/format.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <regex>
#include <sstream>

#include "testbench/support/shell_quote.hpp"
#include "tests/support/scenario_run.hpp"

namespace uenic::test {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

std::string word(const fs::path& path) { return testbench::shell_quote(path.string()); }

/// The lines of registers.log that are writes, without their times, host by host.
std::vector<std::string> register_writes(const fs::path& folder) {
  std::vector<std::string> writes;
  std::istringstream lines(read_file(folder / "registers.log"));
  for (std::string line; std::getline(lines, line);) {
    if (line.find(" write ") != std::string::npos)
      writes.push_back(line.substr(line.find(' ') + 1));
  }
  std::ranges::stable_sort(writes, {},
                           [](const std::string& line) { return line.substr(0, line.find(' ')); });
  return writes;
}

std::size_t count_of(const std::vector<std::string>& lines, std::string_view part) {
  return static_cast<std::size_t>(std::ranges::count_if(
      lines, [&](const std::string& line) { return line.find(part) != std::string::npos; }));
}

/// A firmware of the project's sources with `policy` for policy.c.
fs::path build_firmware(const TempDir& work, const fs::path& policy) {
  fs::path image = work / "my firmware.elf";
  const Outcome build = run_shell(fmt::format("cd {} && {} --policy {} -o {}", word(work.path()),
                                              word(source_path("firmware/rv32/build.sh")),
                                              word(policy), word(image)));
  INFO(build.err);
  REQUIRE(build.status == 0);
  return image;
}

fs::path firmware_whose_table_does(const TempDir& work, std::string_view statement) {
  write_file(work / "broken.c", fmt::format(R"(#include "firmware/policy.h"
void uenic_policy_build_table(const struct uenic_rate_policy* policy, struct uenic_rate_table* table) {{
  uenic_build_rate_table(policy, table);
  {}
}}
bool uenic_policy_gives_up(const struct uenic_retransmit_policy* policy, const struct uenic_expiry* expiry) {{
  return expiry->retries > policy->max_retries;
}}
)",
                                            statement));
  return build_firmware(work, work / "broken.c");
}

}  // namespace

TEST_CASE("The native and the RV32 firmware write the same registers in a replay", "[firmware]") {
  const auto engine = GENERATE(as<std::string>(), "tlm", "cosim");
  const bool by_firmware = GENERATE(false, true);
  CAPTURE(engine, by_firmware);
  const TempDir work;
  // Packets 1 and 3 of the first message are lost. The other gets no ACK at all.
  write_file(
      work / "a.trace",
      "uenic-trace 1\nconnection a start=100\nconnection b start=900\n0 send a 5\n1us send b 2\n"
      "4us ack a 4 cack=0 sack=2,4\n");
  REQUIRE(run_uenic({"compile", work / "a.trace", "--out", work / "a.pcap"}).status == 0);
  for (const char* firmware : {"native", "rv32"}) {
    const Outcome run = run_uenic(Words{"replay", work / "a.pcap", "--out", work / firmware,
                                        "--firmware", firmware, "--engine", engine, "--until",
                                        "100us", "--trace-registers", "--no-report"} +
                                  set({"retransmit.fast=false", "retransmit.max_retries=2",
                                       fmt::format("retransmit.by_firmware={}", by_firmware)}));
    INFO(run.err);
    REQUIRE(run.status == 0);
    // Each connection resends two packets twice, and fails at its third expiry.
    CHECK(summary_value(work / firmware, "retransmits") == "8");
    CHECK(summary_value(work / firmware, "errors") == "2");
  }
  const std::vector<std::string> writes = register_writes(work / "native");
  CHECK(writes == register_writes(work / "rv32"));
  CHECK(count_of(writes, "rate_cell[") == 512);
  CHECK(count_of(writes, "irq_pop") == 6 + 2);
  CHECK(count_of(writes, "conn_fail") == (by_firmware ? 2 : 0));
  for (const unsigned psn : {101U, 103U, 900U, 901U}) {
    CHECK(count_of(writes, fmt::format("resend_psn {:#010x}", psn)) == (by_firmware ? 2 : 0));
  }
}

TEST_CASE("The native and the RV32 firmware write the same registers in a run", "[firmware]") {
  const Words arguments =
      Words{"--trace-registers", "--no-report"} + set({"retransmit.by_firmware=true"});
  const ScenarioRun native(vector_path("dead_link"), arguments);
  const ScenarioRun rv32(vector_path("dead_link"),
                         arguments + Words{"--firmware", "rv32", "--profile"});
  CHECK(count_of(register_writes(native.folder()), "host1 write conn_resend") == 7);
  CHECK(register_writes(native.folder()) == register_writes(rv32.folder()));
  CHECK(rv32.flows().text(0, "status") == "error");
  CHECK(rv32.flows().text(0, "retransmits") == "7");
  CHECK(rv32.flows().text(1, "status") == "ok");
  CHECK_THAT(read_file(rv32.folder() / "profile.csv"), Contains("\n1,uenic_handle_timeout,"));
  CHECK_THAT(read_file(rv32.folder() / "console.log"), Contains("0 host2 "));
}

TEST_CASE("Firmware that orders every resend delivers everything under heavy loss", "[firmware]") {
  const auto firmware = GENERATE(as<std::string>(), "native", "rv32");
  const auto engine = GENERATE(as<std::string>(), "tlm", "cosim");
  CAPTURE(firmware, engine);
  const ScenarioRun run(vector_path("heavy_loss"),
                        Words{"--firmware", firmware, "--engine", engine, "--no-report"} +
                            set({"retransmit.by_firmware=true", "retransmit.max_retries=30"}));
  INFO(run.err);
  CHECK(run.status == 0);
  CHECK(run.number("flows_ok") == 60);
}

TEST_CASE("gdb stops the firmware in its timeout handler and reads its variables",
          "[firmware][gdb]") {
  const TempDir work;
  const Outcome session = run_shell(fmt::format(
      R"sh(cd {} && : >log
      uenic run {} --firmware rv32 --gdb 0 --debug-host 1 --no-report --out debugged 2>log >/dev/null &
      for try in $(seq 300); do grep -q remote log && break; sleep 0.1; done
      timeout 60 gdb-multiarch -batch -nx $(dirname $(command -v uenic))/firmware.elf \
        -ex "$(grep -o 'target remote [^'"'"']*' log)" -ex 'break uenic_handle_timeout' \
        -ex continue -ex continue -ex continue -ex 'print firmware->statistics.expiries' \
        -ex 'print firmware->config.retransmit.max_retries' -ex delete -ex continue || kill $!
      wait)sh",
      word(work.path()), word(vector_path("dead_link"))));
  INFO(session.err << read_file(work / "log"));
  CHECK_THAT(session.out, Contains("Breakpoint 1, uenic_handle_timeout") && Contains("$1 = 2") &&
                              Contains("$2 = 7"));
  const ScenarioRun undisturbed(vector_path("dead_link"), {"--firmware", "rv32"});
  CHECK(read_file(work / "debugged/flows.csv") == read_file(undisturbed.folder() / "flows.csv"));
}

TEST_CASE("A firmware with another policy changes the result", "[firmware]") {
  const TempDir work;
  const fs::path image = build_firmware(work, source_path("firmware/examples/gentle_policy.c"));
  const ScenarioRun usual(vector_path("first_cut"), {"--firmware", "rv32"});
  const ScenarioRun gentle(vector_path("first_cut"), {"--firmware", image});
  CHECK(gentle.status == 0);
  CHECK(gentle.number("ecn_marks") > 1.2 * usual.number("ecn_marks"));
}

TEST_CASE("A file that is no firmware is refused before the run", "[firmware]") {
  const TempDir work;
  const std::string whole = read_file(build_firmware(work, source_path("firmware/policy.c")));
  write_file(work / "short.elf", whole.substr(0, 5000));
  for (const auto& [image, cause] :
       std::map<fs::path, std::string>{{"/bin/sh", "RISC-V"},
                                       {work / "short.elf", "cut short"},
                                       {work / "none.elf", "none.elf"}}) {
    const ScenarioRun run(vector_path("one_loss"), {"--firmware", image});
    CHECK(run.status == 2);
    CHECK_THAT(run.err, Contains(image.string()) && Contains(cause));
  }
  CHECK_THAT(ScenarioRun(vector_path("one_loss"), {"--gdb", "0"}).err, Contains("--firmware rv32"));
}

TEST_CASE("Without the simulator, the native firmware is offered", "[firmware]") {
  const TempDir work;
  const Outcome outcome = run_shell(
      fmt::format("UENIC_UNICORN={} uenic run {} --firmware rv32 --out {}", word(work / "none.so"),
                  word(vector_path("one_loss")), word(work / "out")));
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, Contains("none.so") && Contains("or use --firmware native"));
}

TEST_CASE("A firmware that goes wrong ends the run with cause, address and symbol", "[firmware]") {
  const auto [statement, cause] = GENERATE(table<std::string, std::string>({
      {"*(volatile uint32_t*)0x12345678 = 1;", "0x12345678"},
      {"*(volatile uint32_t*)0x400007F0 = 1;", "bus error.*7[fF]0"},
      {"for (;;) __asm__ volatile(\"\");", "hang"},
  }));
  CAPTURE(statement);
  const TempDir work;
  const ScenarioRun run(vector_path("one_loss"),
                        {"--firmware", firmware_whose_table_does(work, statement)});
  INFO(run.err);
  CHECK(run.status == 1);
  CHECK(std::regex_search(run.err, std::regex("firmware of host\\d: .*" + cause)));
  CHECK(std::regex_search(run.err, std::regex(R"(0x8[0-9a-f]{7} \(uenic_policy_build_table\+0x)")));
  CHECK(summary_value(run.folder(), "end") == "\"firmware_fault\"");
}

}  // namespace uenic::test
