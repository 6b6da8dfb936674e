// Tuning through the mailbox while traffic flows: scheduled, live, and replayed.
#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <cstdlib>
#include <regex>

#include "testbench/support/shell_quote.hpp"
#include "tests/support/scenario_run.hpp"

namespace uenic::test {
namespace {

using Catch::Contains;

constexpr std::string_view kTunedScenario = R"(format_version = 1
topology.hosts = 2
[[flow]]
src = 1
dst = 0
)";

/// The rate in Gb/s after each timeout of an events file.
std::vector<double> rates_after_timeouts(const std::string& events) {
  std::vector<double> rates;
  const std::regex timeout(R"("cause":"timeout","rate_gbps":([0-9.]+))");
  for (auto match = std::sregex_iterator(events.begin(), events.end(), timeout);
       match != std::sregex_iterator(); ++match) {
    rates.push_back(std::stod((*match)[1]));
  }
  return rates;
}

/// An unloaded path's RTT lies in delta bucket `bucket` by the edges, and only the cells of
/// `calm_bucket` leave the rate alone. So with the two equal, the cells of any other such table
/// cut.
std::string table_text(unsigned bucket, unsigned calm_bucket) {
  std::string edges;
  for (unsigned edge = 1; edge <= 6; ++edge) edges += edge < bucket ? ",-900000" : ",900000";
  return fmt::format(
      "format_version,1\ndelta_edges_ns{}\nnpm,c_flag,ce_bucket,delta_bucket,multiplier,step_mbps\n"
      "*,*,*,{},1,0\n*,*,*,*,0.5,0\n",
      edges, calm_bucket);
}

/// Swaps three tables in turn, so that the bank being filled never holds the next one already.
ScenarioRun run_swaps(unsigned swaps, unsigned every_us, const Words& arguments,
                      unsigned calm_offset = 0) {
  std::string text =
      fmt::format("{}size = \"{}KB\"\n", kTunedScenario, (swaps + 4) * every_us * 49);
  for (unsigned table = 0; table < 3; ++table) {
    text += fmt::format(
        "[[ethtool]]\nat = \"{}us\"\nevery = \"{}us\"\ntimes = {}\ncommand = \"--set-cc eth1 table "
        "{}.csv\"\n",
        table * every_us, 3 * every_us, (swaps + 2 - table) / 3, table);
  }
  text +=
      fmt::format("[[ethtool]]\nat = \"{}us\"\ncommand = \"-S eth1\"\n", (swaps + 1) * every_us);
  const ScenarioFile file(text);
  for (unsigned table = 0; table < 3; ++table) {
    write_file(file.folder / fmt::format("{}.csv", table),
               table_text(1 + 2 * table, 1 + 2 * ((table + calm_offset) % 3)));
  }
  return ScenarioRun(file.path, arguments + Words{"--no-report"} + set({"check.payload=false"}));
}

void check_swaps(unsigned swaps, unsigned every_us, const Words& arguments) {
  CAPTURE(arguments);
  const ScenarioRun run = run_swaps(swaps, every_us, arguments);
  INFO(run.err);
  CHECK(run.status == 0);
  CHECK(run.err.empty());
  CHECK(summary_value(run.folder(), "first_cut_us") == "null");
  CHECK(std::regex_search(read_file(run.folder() / "ethtool.log"),
                          std::regex(fmt::format("fw_table_swaps: +{}\n", swaps))));
}

}  // namespace

TEST_CASE("decrease_factor 4 in mid-flow makes the next full cut a quarter", "[tuning]") {
  const auto firmware = GENERATE(as<std::string>(), "native", "rv32");
  const auto engine = GENERATE(as<std::string>(), "tlm", "cosim");
  CAPTURE(firmware, engine);
  const ScenarioRun run(vector_path("retune"), {"--firmware", firmware, "--engine", engine,
                                                "--events", "1", "--no-report"});
  INFO(run.err);
  CHECK(run.status == 0);
  CHECK(rates_after_timeouts(read_file(run.folder() / "1.events.jsonl")) ==
        std::vector<double>{200, 100});
  CHECK(run.number("drops") == 2);  // the two that the scenario makes, and no other
  CHECK(run.number("retransmits") == 2);
}

// The long version on every engine is UENIC_TEST_SWAPS=10000.
TEST_CASE("Ten thousand swaps under traffic never show a mixed table", "[tuning]") {
  const char* const wanted = std::getenv("UENIC_TEST_SWAPS");
  const auto fewer = static_cast<unsigned>(wanted != nullptr ? std::stoul(wanted) : 60);
  check_swaps(10'000, 2, {});
  check_swaps(fewer, 2, {"--nic", "1=cosim"});
  check_swaps(fewer, 30, {"--firmware", "rv32"});

  const ScenarioRun mixed =
      run_swaps(6, 2, set({"until=20us"}), 1);  // one table's edges, another's cells
  CHECK(summary_value(mixed.folder(), "first_cut_us") != "null");
}

TEST_CASE("rtt_target auto rescues an open connection from too low a target", "[tuning]") {
  const ScenarioFile file(fmt::format(
      "{}size = \"10MB\"\n[[ethtool]]\nat = \"2us\"\ncommand = \"--set-cc eth1 rtt_target auto\"\n",
      kTunedScenario));
  const ScenarioRun run(file.path, set({"cc.rtt_target=1us"}));
  CHECK(run.number("max_fct_us") < 300);  // 206 us on the line; a target of 1 us allows a quarter
}

TEST_CASE("A live session tunes a run, refuses what is bad, and replays exactly", "[tuning]") {
  const auto options = GENERATE(as<std::string>(), "--engine tlm", "--firmware rv32 --nic 2=rtl");
  CAPTURE(options);
  const TempDir work;
  write_file(
      work / "bad.csv",
      "format_version,1\nnpm,c_flag,ce_bucket,delta_bucket,multiplier,step_mbps\n*,1,*,*,1,0\n");
  const Outcome session = run_shell(fmt::format(
      R"(cd {work} && export UENIC_CONTROL=run.sock
      timeout 100 uenic run {scenario} {options} --control run.sock --paused --out live >/dev/null &
      for try in $(seq 300); do test -S run.sock && break; sleep 0.1; done
      stat -c 'mode %a' run.sock
      uenic control step 5us
      uenic ethtool --set-cc eth2 algorithm uec
      uenic ethtool --set-cc eth2 rtt_target 5000
      uenic ethtool --set-cc eth2 decrease_factor 4
      uenic ethtool --set-cc eth2 decrease_factor 0.5; echo "factor $?"
      uenic ethtool --set-cc eth2 weight_cflag 0 weight_rtt 0; echo "weights $?"
      uenic ethtool --set-cc eth2 table bad.csv; echo "table $?"
      uenic ethtool --set-cc eth9 rtt_target 5000; echo "device $?"
      uenic ethtool --show-cc eth2
      uenic ethtool --set-cc eth3 table {table}
      uenic ethtool -S eth2
      uenic control resume
      wait $!; echo "run $?"
      uenic run {scenario} {options} --session live/session.toml --out again >/dev/null
      uenic run {scenario} {options} --out untuned >/dev/null)",
      fmt::arg("work", testbench::shell_quote(work.path().string())),
      fmt::arg("scenario", testbench::shell_quote(vector_path("demo").string())),
      fmt::arg("table", testbench::shell_quote(source_path("vectors/tables/gentle.csv").string())),
      fmt::arg("options", options)));
  INFO(session.err);
  for (const char* line : {"mode 600", "factor 2", "weights 2", "table 2", "device 2", "run 0"}) {
    CHECK_THAT(session.out, Contains(line));
  }
  for (const char* line : {"decrease_factor:? +4\n", "weight_rtt:? +3\n", "fw_table_swaps: +1\n"}) {
    CHECK(std::regex_search(session.out, std::regex(line)));
  }
  for (const char* name : {"flows.csv", "counters.csv", "ethtool.log"}) {
    CHECK(read_file(work / "live" / name) == read_file(work / "again" / name));
  }
  CHECK(read_file(work / "live/flows.csv") != read_file(work / "untuned/flows.csv"));
}

}  // namespace uenic::test
