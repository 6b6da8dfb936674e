// Input that could be misread, eat the machine or mix two runs' results is refused by name.
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <boost/json.hpp>
#include <catch2/catch.hpp>
#include <set>

#include "testbench/support/output_file.hpp"
#include "testbench/support/shell_quote.hpp"
#include "tests/support/scenario_run.hpp"

namespace uenic::test {
namespace {

using Catch::Contains;

const std::string kOneByte =
    "format_version = 1\ntopology.hosts = 2\nflow = [{ src = 1, dst = 0, size = 1 }]\n";

std::string repeated(std::string_view text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

TEST_CASE("A start whose unit is in doubt is refused with both readings", "[guards]") {
  const TempDir work;
  write_file(work / "a.cm",
             "Nodes 2\nConnections 2\n0->1 start 0 size 1\n0->1 start 2500000.4 size 1\n");
  const Words run = {"run",         "--cm",  work / "a.cm", "--set", "topology.kind=star",
                     "--no-report", "--out", work / "out"};
  const Outcome doubtful = run_uenic(run);
  CHECK(doubtful.status == 2);
  CHECK_THAT(doubtful.err, Contains("a.cm:4") && Contains("2.5 s") && Contains("2.5 us"));
  const auto [unit, start_us] =
      GENERATE(table<std::string, double>({{"ps", 2.5}, {"us", 2'500'000.4}}));
  REQUIRE(run_uenic(run + Words{"--start-unit", unit}).status == 0);
  CHECK(Csv(work / "out" / "flows.csv").number(1, "start_us") == start_us);
}

TEST_CASE("htsim's defaults give way to the user's transport, and conflicts come together",
          "[guards]") {
  const TempDir work;
  write_file(work / "a.cm", "Nodes 2\nConnections 1\n0->1 start 0 size 9000\n");
  const Words run = {"run",         "--cm",  work / "a.cm", "--set", "topology.kind=star",
                     "--no-report", "--out", work / "out"};
  const std::string choice = GENERATE("transport=roce", "cc.algorithm=dcqcn", "fabric.pfc=true");
  CHECK(run_uenic(run + set({choice})).status == 0);
  CHECK_THAT(run_uenic(run + set({"transport=roce", "fabric.trim=true", "fabric.npm=true"})).err,
             Contains("fabric.trim cuts") && Contains("fabric.npm reports"));
}

TEST_CASE("Sizes that would eat the machine are refused with their limit", "[guards]") {
  const auto [more, message] = GENERATE(table<std::string, std::string>({
      {repeated("[[ethtool]]\nat = 0\ncommand = '-S eth0'\nevery = 1\ntimes = 100000\n", 11),
       "more than 1000000 times in all"},
      {repeated("a.", 20'000) + "a = 1", "a.toml:4: this key has more than 16 parts"},
      {"x = { " + repeated("'a'.", 20'000) + "a = 1 }", "more than 16 parts"},
      {"x = [\"\"\"\n\"\"\", { " + repeated("a.", 20'000) + "a = 1 }]",
       "a.toml:5: this key has more"},
  }));
  const ScenarioRun run(ScenarioFile(kOneByte + more).path);
  CHECK(run.status == 2);
  CHECK_THAT(run.err, Contains(message));
}

TEST_CASE("More payload than the limit may not be on the links", "[guards]") {
  const ScenarioFile file(R"(format_version = 1
topology = { hosts = 1100, link_latency = "1ms" }
hw.window = 2048
generator = [{ kind = "permutation", size = "1GB" }])");
  const ScenarioRun run(file.path);
  CHECK(run.status == 2);
  CHECK_THAT(run.err, Contains("9GB of payload, and the limit is 8GB"));
}

#ifndef __SANITIZE_ADDRESS__  // which reserves terabytes of addresses
TEST_CASE("Running out of memory is bad input, with its cause", "[guards]") {
  const ScenarioFile file(R"(format_version = 1
topology = { hosts = 100, link_latency = "1ms" }
hw.window = 2048
cc.algorithm = "none"
generator = [{ kind = "permutation", size = "8MB" }])");
  const Outcome run = run_shell(fmt::format(
      "ulimit -v 400000; uenic run {} --out {}", testbench::shell_quote(file.path.string()),
      testbench::shell_quote((file.folder / "out").string())));
  CHECK(run.status == 2);
  CHECK_THAT(run.err, Contains("out of memory, at the limit of 409 MB"));
}
#endif

TEST_CASE("A waveform that cannot be written whole is bad input, and is not left behind",
          "[guards]") {
  const ScenarioFile file(kOneByte);
  // In blocks of 512 bytes: the one fails as the file is opened, the other as it is closed.
  const auto [blocks, flow] = GENERATE(table<int, std::string>({{20, "1"}, {4000, "1MB"}}));
  replace_once(file.path, "size = 1", "size = '" + flow + "'");
  const Outcome run = run_shell(fmt::format(
      "trap '' XFSZ; ulimit -f {}; uenic run {} --engine rtl --waves --no-report --out {}", blocks,
      testbench::shell_quote(file.path.string()),
      testbench::shell_quote((file.folder / "out").string())));
  CHECK(run.status == 2);
  CHECK_THAT(run.err, Contains(".fst: File too large"));
  for (const auto& entry : std::filesystem::directory_iterator(file.folder / "out")) {
    CHECK_THAT(entry.path().filename(), !Contains(".fst"));
  }
}

TEST_CASE("The model carries 8 Tb/s, and the RTL refuses it", "[guards]") {
  const ScenarioFile file(R"(format_version = 1
topology = { hosts = 2, link_latency = "100ns" }
nic = { line_rate = "8Tbps", latency = 0 }
hw.window = 2048
check.payload = false
flow = [{ src = 1, dst = 0, size = "100MB" }])");
  const std::string algorithm = GENERATE("uec", "nscc", "rccc", "none", "dcqcn");
  const ScenarioRun run(file.path, set({"cc.algorithm=" + algorithm}));
  // 100 us of payload, and 2 to 3% of headers.
  CHECK(run.number("max_fct_us") == Approx(103.5).margin(2));
  CHECK_THAT(ScenarioRun(file.path, {"--engine", "rtl"}).err, Contains("rates end at 2Tbps"));
}

TEST_CASE("A second writer to a folder is refused, and touches nothing", "[guards]") {
  const ScenarioFile file(kOneByte);
  const Words run = {"run",         file.path, "--events",         "1",
                     "--no-report", "--out",   file.folder / "out"};
  REQUIRE(run_uenic(run).status == 0);
  const std::filesystem::path unfinished = file.folder / "out/1.events.jsonl.partial";
  testbench::open_growing_file(unfinished) << "the first writer's";
  const int writer = open((file.folder / "out").c_str(), O_RDONLY | O_CLOEXEC);
  REQUIRE(flock(writer, LOCK_EX | LOCK_NB) == 0);
  const Outcome second = run_uenic(run);
  CHECK(second.status == 2);
  CHECK_THAT(second.err, Contains("another uenic is writing there"));
  CHECK(exists(file.folder / "out" / "summary.json"));
  CHECK(read_file(unfinished) == "the first writer's");
  close(writer);
  CHECK(run_uenic(run).status == 0);
}

TEST_CASE("A run leaves no capture, log or waveform of the run before", "[guards]") {
  const ScenarioFile file(kOneByte);
  const std::filesystem::path out = file.folder / "out";
  const Words run = {"run", file.path, "--no-report", "--out", out, "--waves", "--nic"};
  REQUIRE(run_uenic(run + Words{"0=rtl", "--capture", "host0", "--events", "1"}).status == 0);
  write_file(out / "mine.pcapng", "keep");
  REQUIRE(run_uenic(run + Words{"1=rtl"}).status == 0);
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(out))
    names.insert(entry.path().filename());
  CHECK(names == std::set<std::string>{".uenic-files", "counters.csv", "flows.csv", "mine.pcapng",
                                       "summary.json", "waves-host1.fst"});
}

TEST_CASE("A file's name need not be UTF-8 for the summary to be JSON", "[guards]") {
  const TempDir work;
  write_file(work / "caf\xE9.toml", kOneByte);
  const ScenarioRun run(work / "caf\xE9.toml");
  CHECK(boost::json::parse(read_file(run.folder() / "summary.json")).at("flows_ok") == 1);
}

TEST_CASE("Expected events bring their own arguments, and a pass says so", "[guards]") {
  const TempDir work;
  write_file(work / "a.trace", "uenic-trace 1\nconnection a\n0 send a 1\n");
  const auto replay = [&](const std::string& arguments, const Words& more = {}) {
    write_file(work / "a.jsonl", R"({"args": [)" + arguments + "]}\n" +
                                     R"({"event": "retransmit", "time_ns": [30000, 31300]})");
    return run_uenic(Words{"replay", work / "a.trace", "--expect", work / "a.jsonl", "--engine",
                           "tlm", "--out", work / "out"} +
                     more);
  };
  const std::string arguments = R"("--until=40us", "--set", "retransmit.timeout=30us")";
  CHECK_THAT(replay(arguments).out, Contains("expected: passed, with 1 event"));
  CHECK(replay(arguments, {"--until", "20us"}).status == 1);
  CHECK_THAT(replay(R"("--rtl", "elsewhere")").err, Contains("args has '--rtl'"));
}

}  // namespace
}  // namespace uenic::test
