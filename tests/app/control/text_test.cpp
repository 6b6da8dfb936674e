#include <catch2/catch.hpp>
#include <cstring>
#include <iterator>
#include <random>
#include <sstream>

#include "app/control/protocol.hpp"
#include "testbench/ethtool/table_csv.hpp"
#include "tests/support/scenario_text.hpp"
#include "tlm/config/input_error.hpp"

namespace uenic::app {
namespace {

using Catch::Contains;

const std::string kVersion = "format_version,1\n";
const std::string kHeadings = "npm,c_flag,ce_bucket,delta_bucket,multiplier,step_mbps\n";
const std::string kRows = "*,1,*,*,0.5,0\n*,*,*,*,1.125,4000\n";

testbench::EthtoolCommand parse_line(const std::string& line) {
  std::istringstream stream(line);
  const std::vector<std::string> words{std::istream_iterator<std::string>(stream), {}};
  return testbench::parse_ethtool(words, testbench::read_table_csv);
}

bool are_same(const uenic_rate_table& a, const uenic_rate_table& b) {
  return std::memcmp(&a, &b, sizeof a) == 0;
}

TEST_CASE("ethtool's words become the mailbox's values", "[control]") {
  const testbench::EthtoolCommand command =
      parse_line("--set-cc eth12 rtt_target 5000 Decrease_Factor 2.5 min_rate 2G algorithm uec");
  CHECK(command.host == 12);
  CHECK(command.change.mask == 0b1000'0111);
  CHECK(command.change.values[UENIC_CC_ALGORITHM] == 1);
  CHECK(command.change.values[UENIC_CC_RTT_TARGET] == 5000);
  CHECK(command.change.values[UENIC_CC_DECREASE_FACTOR] == 163'840);
  CHECK(command.change.values[UENIC_CC_MIN_RATE] == 2000);
  CHECK(command.text() ==
        "--set-cc eth12 rtt_target 5us decrease_factor 2.5 min_rate 2Gbps algorithm uec");
  CHECK(parse_line("--set-cc eth0 rtt_target auto").change.values[UENIC_CC_RTT_TARGET] == 0);
  CHECK(parse_line("--show-cc eth0 table").kind == UENIC_SHOW_TABLE);
}

TEST_CASE("Bad ethtool words are refused with their cause", "[control][error]") {
  const auto [line, message] = GENERATE(table<const char*, const char*>(
      {{"", "has no command"},
       {"-s eth0", "has no command '-s'"},
       {"-S", "has no device"},
       {"-S enp1s0", "is not a device"},
       {"-S eth0 table", "does not expect 'table'"},
       {"--set-cc eth0", "nothing to set"},
       {"--set-cc eth0 algorithm dcqcn", "algorithm: 'dcqcn' cannot be chosen while a NIC runs"},
       {"--set-cc eth0 decrease_factor 0.5", "use 1 to 64"},
       {"--set-cc eth0 decrease 2", "did you mean"},
       {"--set-cc eth0 rtt_target", "has no value"},
       {"--set-cc eth0 rtt_target 5 us", "join them"},
       {"--set-cc eth0 weight_rtt 1 weight_rtt 2", "given twice"},
       {"--set-cc eth0 weight_rtt 1 table t.csv", "table goes alone"},
       {"--set-cc eth0 table absent.csv", "absent.csv: No such file"},
       {"--set-cc eth0 table .", "this is a folder"}}));
  CHECK_THROWS_WITH(parse_line(line), Contains(message));
}

TEST_CASE("The first row that covers a cell sets it, and cells out of reach hold", "[table]") {
  const uenic_rate_table table = testbench::parse_table_csv(kVersion + kHeadings + kRows, "t.csv");
  CHECK(table.cells[0] == 0x0FA0'9000);
  CHECK(table.cells[64 + 4 * 8 + 7] == 0x4000);
  CHECK(table.cells[128 + 7 * 8] == 0x0FA0'9000);  // a report
  CHECK(table.cells[56] == 0x8000);                // a report with npm 0
  CHECK(table.cells[40] == 0x8000);                // CE bucket 5
  CHECK(table.ce_edges[3] == 12);
  CHECK(table.delta_edges_ns[0] == -501);
  CHECK(table.timeout_cut == 0x4000);
  CHECK(testbench::read_table_csv(test::source_path("vectors/tables/gentle.csv")).cells[7] ==
        0x6000);
}

TEST_CASE("Any table's CSV loads to the same words", "[table]") {
  uenic_rate_table table{.ce_edges = {1, 1, 7, 15},
                         .delta_edges_ns = {INT32_MIN, -1, 0, 0, 1000, INT32_MAX},
                         .timeout_cut = 12'345};
  std::mt19937 random(1);
  for (std::uint32_t& cell : table.cells) cell = static_cast<std::uint32_t>(random());
  CHECK(are_same(testbench::parse_table_csv(testbench::format_table_csv(table), "t.csv"), table));
}

TEST_CASE("A table reads the same however it was saved", "[table]") {
  const std::string text = GENERATE(
      "\uFEFFformat_version;1;;;;\r\n;;;;;\r\nNPM;C-flag;CE bucket;Delta_Bucket;Multiplier;"
      "step_mbps\r\n*;1;*;*;0,5;0\r\n*;*;*;*;1,125;4000\r\nTotal;;;;1,625;4000\r\n",
      "My table\n# a 5\" remark\nformat_version, 1\nCells, as of 2026-01-31\n\nstep_mbps, note, "
      "multiplier, npm, c_flag, "
      "ce_bucket, delta_bucket\n0,\"two,\nlines\",\"0,5\",0..3,1,*,*\n4000.0,total,1.125,*,*,*,*",
      "format_version\t1\rnpm\tc_flag\tce_bucket\tdelta_bucket\tmultiplier\tstep_mbps\r"
      "*\t1\t*\t*\t.5\t0\r*\t0\t*\t*\t1.125\t4e3\r");
  const test::TempDir folder;
  test::write_file(folder / "t.csv", text);
  CHECK(are_same(testbench::read_table_csv(folder / "t.csv"),
                 testbench::parse_table_csv(kVersion + kHeadings + kRows, "t.csv")));
}

TEST_CASE("A bad table is refused with its line", "[table][error]") {
  const std::string top = kVersion + kHeadings;
  const auto [text, message] = GENERATE_REF(table<std::string, const char*>(
      {{"", "t.csv:1: the file has no column names"},
       {kHeadings + kRows, "t.csv:1: format_version is missing"},
       {"format_version,2\n", "use a newer uenic"},
       {std::string("f\0o\0", 4), "save it as CSV in UTF-8"},
       {kVersion + "note," + kHeadings + "total stall,3,*,7,,0.75,0\n", "delta_bucket is empty"},
       {kVersion + "ce_edge,0,4,8,12\n", "t.csv:2: 'ce_edge' is neither a key"},
       {kVersion + "ce_edges,0,8,4,12\n", "'4' is below the edge before it"},
       {kVersion + "timeout_cut,1.5\n", "use 0 to 1"},
       {kVersion + "npm,c_flag\n", "the column ce_bucket is missing"},
       {top + "*,*,0..4,*,1,0\n", "no row covers npm 1, c_flag 0, ce_bucket 7, delta_bucket 0"},
       {top + "4,*,*,*,1,0\n", "t.csv:3: npm: '4' is out of range"},
       {top + "#REF!,*,*,*,1,0\n" + kRows, "t.csv:3: npm: '#REF!' is not a bucket"},
       {top + "*,*,*,*,2,0\n", "use 0 to 1.99997"},
       {top + "*,*,*,*,0,5,0\n", "7 cells for 6 columns"},
       {top + "*,*,*,*,1,4.000\n", "may be thousands"},
       {top + "*,*,*,,1,0\n", "delta_bucket is empty"},
       {top + "*,*,*,*,1\",0\n" + kRows, "t.csv:3: a quote"},
       {top + kRows + "*,*,*,7,0.25,0\n", "t.csv:5: this row has no effect"}}));
  CHECK_THROWS_WITH(testbench::parse_table_csv(text, "t.csv"), Contains(message));
}

TEST_CASE("A scenario and a session schedule commands", "[scenario]") {
  const test::TempDir dir;
  std::filesystem::create_directory(dir / "old");
  test::write_file(dir / "s.toml", test::kFourHosts + test::kOneFlow +
                                       "[[ethtool]]\nat = '1us'\ncommand = '-S  eth3'\n"
                                       "every = 500\ntimes = 10000\n");
  test::write_file(dir / "old/my table.csv", kVersion + kHeadings + kRows);
  const std::string session =
      "[[ethtool]]\nat = 0\ncommand = ['--set-cc', 'eth0', 'table', 'my table.csv']\n";
  test::write_file(dir / "old/a.toml", "format_version = 1\n" + session);

  const testbench::Scenario scenario =
      testbench::read_scenario(dir / "s.toml", {}, {}, dir / "old/a.toml");
  REQUIRE(scenario.ethtool.size() == 2);
  CHECK(scenario.ethtool[0].command.host == 3);
  CHECK(scenario.ethtool[0].at_ps == 1'000'000);
  CHECK(scenario.ethtool[0].every_ps == 500'000);
  CHECK(scenario.ethtool[0].times == 10'000);
  CHECK(scenario.ethtool[1].is_session);
  CHECK(scenario.ethtool[1].command.table->cells[64] == 0x4000);

  test::write_file(dir / "old/a.toml", "format_version = 1\nseed = 2\n" + session);
  CHECK_THROWS_WITH(testbench::read_scenario(dir / "s.toml", {}, {}, dir / "old/a.toml"),
                    Contains("a.toml:2: a session has only"));
}

TEST_CASE("A bad scheduled command is refused with its line", "[scenario][error]") {
  const auto [entry, message] = GENERATE(table<const char*, const char*>(
      {{"command = '-S eth0'", "s.toml:7: this [[ethtool]] has no at"},
       {"at = 1", "s.toml:7: this [[ethtool]] has no command"},
       {"at = 1\ncommand = '-S eth4'", "s.toml:9: there is no eth4"},
       {"at = 1\ncommand = '--set-cc eth0 weight_rtt 256'", "s.toml:9: weight_rtt: '256'"},
       {"at = 1\ncommand = '--set-cc eth0 table no.csv'", "/no.csv: No such file"},
       {"at = 1\ntimes = 2", "has no every"},
       {"at = 1\nevery = 2", "has no times"},
       {"at = 1\nevery = '1h'\ntimes = 2", "s.toml:10: the last of these"}}));
  CHECK_THROWS_WITH(test::read_text(test::kFourHosts + test::kOneFlow + "[[ethtool]]\n" + entry),
                    Contains(message));
}

}  // namespace
}  // namespace uenic::app
