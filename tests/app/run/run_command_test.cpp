#include <fmt/core.h>

#include <boost/json.hpp>
#include <catch2/catch.hpp>
#include <map>
#include <set>
#include <sstream>

#include "testbench/support/output_file.hpp"
#include "testbench/support/own_files.hpp"
#include "testbench/support/shell_quote.hpp"
#include "tests/app/report/report_check.hpp"
#include "tests/support/contract_example.hpp"
#include "tests/support/scenario_run.hpp"

namespace uenic::test {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;
using Catch::StartsWith;

std::string replaced(std::string_view text, std::string_view piece, std::string_view by) {
  std::string result(text);
  for (auto at = result.find(piece); at != std::string::npos;
       at = result.find(piece, at + by.size())) {
    result.replace(at, piece.size(), by);
  }
  return result;
}

/// Hashed, as Catch2 would print whole files.
std::map<std::string, std::size_t> contents_of(const fs::path& folder) {
  std::map<std::string, std::size_t> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.path().filename() == testbench::kOwnFilesName) continue;
    files[entry.path().filename()] = std::hash<std::string>()(read_file(entry));
  }
  return files;
}

/// Keys may follow.
std::string with_hosts(unsigned hosts) {
  return fmt::format("format_version = 1\ntopology.hosts = {}\n", hosts);
}

TEST_CASE("The contract's example gives the contract's files", "[run]") {
  const ScenarioRun run(ScenarioFile(kContractExample).path, {"--seed", "7"});
  REQUIRE(run.status == 0);
  CHECK(run.err.empty());
  CHECK_THAT(run.out, Contains((run.folder() / "report.html").string()));
  CHECK_THAT(read_file(run.folder() / "flows.csv"),
             StartsWith("flow,src,dst,bytes,start_us,fct_us,retransmits,status\n0,1,0,2000000,0") &&
                 Catch::EndsWith(",1,ok\n"));
  CHECK_THAT(read_file(run.folder() / "counters.csv"),
             StartsWith("switch,port,peer,speed_gbps,utilization,tx_packets,drops,trims,ecn_marks,"
                        "pause_sent,pause_received,paused_fraction,max_queue_bytes\n"));
  CHECK(run.number("format_version") == 1);
  CHECK(run.number("seed") == 7);
  CHECK(run.number("data_packets") == 489);
  CHECK(run.number("retransmits") == 1);
  CHECK(run.number("drops") == 1);
  CHECK(run.number("mismatches") == 0);
  CHECK(summary_value(run.folder(), "settings/nic.line_rate") == R"("400Gbps")");
  CHECK(summary_value(run.folder(), "partial") == "false");

  // 2 MB and 489 x 126 bytes around it take 41.2 us on the line; then an RTT, and the loss.
  const double fct_us = run.flows().number(0, "fct_us");
  CHECK(fct_us > 45.2);
  CHECK(fct_us < 52);
  CHECK(run.number("max_fct_us") == fct_us);
  const Csv counters = run.counters();
  REQUIRE(counters.size() == 4);
  const std::size_t port = counters.find("peer", "host0");
  CHECK(counters.number(port, "speed_gbps") == 400);
  CHECK(counters.number(port, "tx_packets") == 490);
  CHECK(counters.number(port, "utilization") == Approx(41.3 / fct_us).epsilon(0.01));
}

TEST_CASE("A bad scenario is refused with file, line and remedy", "[run][errors]") {
  const auto [piece, by, line, remedy] =
      GENERATE(table<std::string, std::string, int, std::string>({
          {"link_latency", "link_latensy", 5, "link_latency"},
          {"\"2MB\"", "\"2Mbps\"", 9, "MB"},
          {"hosts = 4", "hosts = 0", 4, "use 2 to"},
          {"src = 1", "src = 4", 7, "0 to 3"},
      }));
  const ScenarioFile file(replaced(kContractExample, piece, by));
  const ScenarioRun run(file.path);
  CHECK(run.status == 2);
  CHECK_THAT(run.err,
             Contains(fmt::format("{}:{}: ", file.path.string(), line)) && Contains(remedy));
  CHECK(run.out.empty());
  CHECK(fs::is_empty(run.folder()));
}

TEST_CASE("A scenario with a BOM or CRLF gives the same bytes", "[run]") {
  const ScenarioFile file(kContractExample);
  const auto plain = contents_of(ScenarioRun(file.path).folder());
  REQUIRE(plain.size() == 4);
  for (const std::string& text :
       {"\xEF\xBB\xBF" + std::string(kContractExample), replaced(kContractExample, "\n", "\r\n")}) {
    write_file(file.path, text);
    CHECK(contents_of(ScenarioRun(file.path).folder()) == plain);
  }
}

TEST_CASE("The seed alone decides the bytes, and --no-report changes no other file", "[run]") {
  const auto files_with = [](const Words& arguments) {
    return contents_of(
        ScenarioRun(vector_path("heavy_loss"), arguments + Words{"--capture", "1"}).folder());
  };
  auto first = files_with({"--seed", "5"});
  REQUIRE(first.size() == 5);
  CHECK(files_with({"--seed", "5"}) == first);
  CHECK(files_with({"--seed", "6"}).at("flows.csv") != first.at("flows.csv"));
  first.erase("report.html");
  CHECK(files_with({"--seed", "5", "--no-report"}) == first);
}

TEST_CASE("Sizes around the MTU arrive with each operation and delivery mode", "[run]") {
  const unsigned mtu = GENERATE(257U, 4096U);
  std::string text = with_hosts(2);
  for (const char* operation : {"write", "send", "read"}) {
    for (const char* delivery : {"rud", "rod"}) {
      for (const unsigned size : {0U, 1U, mtu - 1, mtu, mtu + 1, 2 * mtu}) {
        text += fmt::format(
            "[[flow]]\nsrc = 1\ndst = 0\nsize = {}\noperation = '{}'\ndelivery = '{}'\n", size,
            operation, delivery);
      }
    }
  }
  const ScenarioRun run(ScenarioFile(text).path, set({fmt::format("nic.mtu={}", mtu)}));
  CAPTURE(mtu, run.err);
  CHECK(run.status == 0);
  CHECK(run.number("data_packets") == 6 * 8);
  CHECK(run.number("delivered_bytes") == 6 * (5 * mtu + 1));
  CHECK(run.number("retransmits") == 0);
}

TEST_CASE("Messages around the MTU keep their ends back to back, with a resend among them",
          "[run]") {
  // On a short cable, the first flow's loss is repaired while the others still fill the line.
  std::string text = with_hosts(2) + R"(topology.link_latency = "100ns"
cc.algorithm = "none"
drop = [{flow = 0, packet = 0}]
[[flow]]
src = 1
dst = 0
size = 32768
)";
  for (const unsigned size : {1U, 4095U, 4096U, 4097U, 8192U}) {
    text +=
        fmt::format("[[flow]]\nsrc = 1\ndst = 0\nsize = {}\nmessage_size = {}\n", 12 * size, size);
  }
  const std::string engine = GENERATE("tlm", "cosim");
  const ScenarioRun run(ScenarioFile(text).path, {"--engine", engine});
  CAPTURE(engine, run.err);
  CHECK(run.status == 0);
  CHECK(run.number("data_packets") == 8 + 12 * (1 + 1 + 1 + 2 + 2));
  CHECK(run.number("delivered_bytes") == 32768 + 12 * 20481);
  CHECK(run.number("retransmits") == 1);
  CHECK(run.flows().number(0, "fct_us") < run.flows().number(5, "fct_us"));
}

TEST_CASE("Each lost ACK or copy costs one resend, and the message is delivered once", "[run]") {
  const auto [bytes, drop, resends, status] = GENERATE(table<int, const char*, int, const char*>({
      {100, "packet = 0, ack = true", 1, "ok"},
      {32768, "packet = 3, times = 2", 2, "ok"},
      {32768, "packet = 3, times = 1000", 7, "error"},
  }));
  const std::string engine = GENERATE("tlm", "cosim");
  const ScenarioFile file(with_hosts(2) +
                          fmt::format("flow = [{{src = 1, dst = 0, size = {}}}]\n"
                                      "drop = [{{flow = 0, {}}}]\nretransmit.fast = false\n",
                                      bytes, drop));
  const ScenarioRun run(file.path, {"--engine", engine});
  CAPTURE(drop, engine, run.err);
  const bool fails = status == std::string("error");
  CHECK(run.status == (fails ? 1 : 0));
  CHECK(run.flows().text(0, "status") == status);
  CHECK(run.number("retransmits") == resends);
  CHECK(run.number("flows_error") == (fails ? 1 : 0));
  if (!fails) CHECK(run.number("delivered_bytes") == bytes);
}

TEST_CASE("A run's settings, given back to it, repeat its files", "[run]") {
  const auto scenario = vector_path("short_mix");
  const ScenarioRun first(scenario, set({"seed=9", "ack.every=3", "fabric.loss_rate=7%"}));
  REQUIRE(first.number("drops") != ScenarioRun(scenario).number("drops"));
  const boost::json::value settings = boost::json::parse(summary_value(first.folder(), "settings"));
  Words assignments;
  for (const auto& [key, value] : settings.as_object()) {
    assignments.push_back(std::string(key) + "=" + std::string(value.as_string()));
  }
  CHECK(contents_of(ScenarioRun(scenario, set(assignments)).folder()) ==
        contents_of(first.folder()));
}

TEST_CASE("A flow beyond the largest message is several", "[run]") {
  const ScenarioFile file(with_hosts(2) + "flow = [{src = 1, dst = 0, size = '4GiB'}]");
  const ScenarioRun run(file.path,
                        set({"check.payload=false", "nic.mtu=16000"}) + Words{"--no-report"});
  CHECK(run.status == 0);
  CHECK(run.number("delivered_bytes") == 4'294'967'296);
  CHECK(run.number("data_packets") == 268'436 + 1);
}

TEST_CASE("Flows wait their turn for slots, window and pool", "[run][limits]") {
  const std::string operation = GENERATE("write", "send", "read");
  const ScenarioFile file(with_hosts(6) + fmt::format("generator = [{{kind = 'all_to_all', "
                                                      "size = '300KB', operation = '{}'}}]",
                                                      operation));
  const ScenarioRun run(file.path, set({"hw.connections=4", "hw.window=64", "hw.packet_pool=32"}));
  CAPTURE(operation, run.err);
  CHECK(run.status == 0);
}

TEST_CASE("Connections that failed leave the receiver's slots to later ones", "[run][limits]") {
  std::string text = with_hosts(2) + "hw.connections = 16\n";
  for (int flow = 0; flow < 16; ++flow) {
    text += fmt::format(
        "[[flow]]\nsrc = 1\ndst = 0\nsize = 8192\n[[drop]]\nflow = {}\npacket = 1\ntimes = 99\n",
        flow);
  }
  const ScenarioFile file(text + "[[flow]]\nsrc = 1\ndst = 0\nsize = 1\nstart = '1s'\n");
  const ScenarioRun run(file.path);
  CHECK(run.number("flows_error") == 16);
  CHECK(run.flows().text(16, "status") == "ok");
}

TEST_CASE("A connection that failed does no harm when its id comes round again", "[run][limits]") {
  // The receiver forgets a silent connection after about half a second.
  const auto [operation, pause_us] = GENERATE(
      table<std::string, int>({{"write", 20'000}, {"send", 2'000'000}, {"read", 2'000'000}}));
  std::string text = with_hosts(2) + "drop = [{flow = 0, packet = 1, times = 99}]\n";
  for (int flow = 0; flow < 0x8004; ++flow) {
    text +=
        fmt::format("[[flow]]\nsrc = 1\ndst = 0\nsize = 512\noperation = '{}'\nstart = '{}us'\n",
                    operation, flow == 0 ? 0 : pause_us + flow);
  }
  const ScenarioRun run(ScenarioFile(text).path,
                        set({"nic.mtu=256", "connection.idle_timeout=0"}) + Words{"--no-report"});
  CAPTURE(operation, run.err);
  CHECK(run.number("flows_error") == 1);
  CHECK(run.number("delivery_faults") == 0);
}

TEST_CASE("A run that is cut short names the flow and the PSN", "[run][partial]") {
  const ScenarioRun run(vector_path("one_loss"), set({"until=9us"}) + Words{"--capture", "1"});
  CHECK(run.status == 1);
  CHECK(summary_value(run.folder(), "partial") == "true");
  CHECK(run.flows().text(0, "status") == "unfinished");
  CHECK(run.flows().text(0, "fct_us").empty());

  const std::string frames =
      run_uenic({"decode", run.folder() / "1.pcapng", "--format", "jsonl"}).out;
  const std::string key = "\"psn\":";
  const auto first_psn = std::stoul(frames.substr(frames.find(key) + key.size()));
  CHECK_THAT(run.err, Contains("flow 0 (host1 to host0) is unfinished: 7 of 8 packets") &&
                          Contains(fmt::format("PSN {}", first_psn + 5)));
}

TEST_CASE("A flow that waits for a failed one is reported, and the run ends", "[run][partial]") {
  const ScenarioFile file(with_hosts(3) + R"(link = [{host = 0, down = "0us"}]
flow = [{src = 1, dst = 0, size = 1}, {src = 1, dst = 2, size = 1, after = [0]}])");
  const ScenarioRun run(file.path);
  CHECK(run.status == 1);
  CHECK_THAT(run.err, Contains("flow 1 (host1 to host2) is unfinished: it waits for flow 0"));
}

TEST_CASE("Ctrl-C leaves whole files that are marked partial", "[run][partial]") {
  const ScenarioFile file(with_hosts(3) + "flow = [{src = 1, dst = 0, size = '100GB'}]");
  const fs::path out = file.folder / "out";
  // The handler stands by the time that the capture is opened.
  const Outcome run = run_shell(fmt::format(
      "uenic run {0} --capture 2 --out {1} & pid=$!; for try in $(seq 600); do "
      "[ -e {1}/2.pcapng.partial ] && break; sleep 0.05; done; kill -INT $pid; wait $pid",
      testbench::shell_quote(file.path.string()), testbench::shell_quote(out.string())));
  CHECK(run.status == 1);
  CHECK_THAT(run.err, Contains("interrupted"));
  CHECK(summary_value(out, "partial") == "true");
  CHECK(Csv(out / "flows.csv").text(0, "status") == "unfinished");
  CHECK(Csv(out / "counters.csv").size() == 3);
  CHECK_THAT(read_file(out / "report.html"), Contains("partial") && Contains("</html>"));
  CHECK(fs::exists(out / "2.pcapng"));
  CHECK(contents_of(out).size() == 5);
}

TEST_CASE("A killed run leaves no result, and the next takes its folder", "[run][output]") {
  const ScenarioRun earlier(vector_path("one_loss"));
  const ScenarioFile file(with_hosts(3) + "flow = [{src = 1, dst = 0, size = '100GB'}]");
  run_shell(
      fmt::format("uenic run {0} --capture 2 --out {1} & pid=$!; for try in $(seq 600); do "
                  "[ -e {1}/counters.csv ] || break; sleep 0.05; done; kill -KILL $pid; wait $pid",
                  testbench::shell_quote(file.path.string()),
                  testbench::shell_quote(earlier.folder().string())));
  const auto left = contents_of(earlier.folder());
  CHECK(left.size() == 1);
  CHECK(left.contains("2.pcapng.partial"));
  replace_once(file.path, "100GB", "1KB");
  CHECK(run_uenic({"run", file.path, "--capture", "2", "--out", earlier.folder()}).status == 0);
  CHECK(contents_of(earlier.folder()).size() == 5);
}

TEST_CASE("A user's file is never lost to a result", "[run][output]") {
  const auto [name, status] = GENERATE(table<std::string, int>({{"summary.json", 2},
                                                                {"flows.csv", 2},
                                                                {"report.html", 2},
                                                                {"1.pcapng", 2},
                                                                {"console.log", 0},
                                                                {"ethtool.log", 0}}));
  const TempDir out;
  write_file(out / name, "mine");
  const Outcome run =
      run_uenic({"run", vector_path("one_loss"), "--capture", "1", "--out", out.path()});
  CHECK(run.status == status);
  CHECK(read_file(out / name) == "mine");
  if (status == 0) return;
  CHECK_THAT(run.err, Contains(name + " would be replaced"));
  CHECK(contents_of(out.path()).size() == 1);
}

TEST_CASE("No file of an earlier run passes for one of this run", "[run][output]") {
  const ScenarioRun earlier(vector_path("one_loss"));
  const Words later = {"run", vector_path("fast_resend"), "--out", earlier.folder()};

  SECTION("without a report") {
    CHECK(run_uenic(later + Words{"--no-report"}).status == 0);
    CHECK(earlier.number("data_packets") == 489);
    CHECK_FALSE(fs::exists(earlier.folder() / "report.html"));
  }
  SECTION("without logs") {
    for (const char* name : {"profile.csv", "ethtool.log"})
      testbench::write_whole(earlier.folder() / name, "old");
    CHECK(run_uenic(later).status == 0);
    CHECK_FALSE(fs::exists(earlier.folder() / "profile.csv"));
    CHECK_FALSE(fs::exists(earlier.folder() / "ethtool.log"));
  }
  SECTION("but a refused run leaves them all") {
    const Words wrong = GENERATE(Words{"--paused"}, Words{"--debug-host", "1"},
                                 Words{"--capture", "1", "--capture", "host1"});
    CHECK(run_uenic(later + wrong).status == 2);
    CHECK(earlier.number("data_packets") == 8);
    CHECK(fs::exists(earlier.folder() / "report.html"));
  }
  SECTION("with a full disk") {
    fs::remove(earlier.folder() / "report.html");
    fs::create_symlink("/dev/full", earlier.folder() / "report.html");
    const Outcome run = run_uenic(later);
    CHECK(run.status == 2);
    CHECK_THAT(run.err, Contains("report.html: No space left"));
    CHECK_FALSE(fs::exists(earlier.folder() / "summary.json"));
  }
}

TEST_CASE("One NIC alone can be the RTL, with waves", "[run][cosim]") {
  const ScenarioRun run(vector_path("one_loss"), {"--nic", "host1=cosim", "--waves"});
  CHECK(run.status == 0);
  CHECK_THAT(run.out, Contains("1 tlm, 1 cosim"));
  CHECK(run.number("compared") > 8);
  CHECK(fs::file_size(run.folder() / "waves-host1.fst") > 0);
  CHECK_FALSE(fs::exists(run.folder() / "waves-host0.fst"));
  CHECK(ScenarioRun(vector_path("one_loss"), {"--nic", "2=rtl"}).status == 2);
}

TEST_CASE("The reports of a run and of its replay draw in a browser", "[run][browser]") {
  const ScenarioRun run(vector_path("first_cut"),
                        set({"fabric.loss_rate=1%"}) + Words{"--capture", "1"});
  const TempDir replay;
  REQUIRE(
      run_uenic({"replay", run.folder() / "1.pcapng", "--engine", "tlm", "--out", replay.path()})
          .status == 0);
  const ScenarioRun failed(vector_path("dead_link"));
  Browser browser;

  const ReportCheck page = check_report(browser, run.folder() / "report.html");
  CHECK(page.problems == kNoProblems);
  for (const char* subject :
       {"rate", "round-trip", "queue", "marks", "drops", "retransmi", "completion"}) {
    CHECK_THAT(Catch::Detail::stringify(page.charts), Contains(subject, Catch::CaseSensitive::No));
  }
  CHECK_THAT(page.text, Contains("4 of 4 ok") && Contains("switch0"));

  const ReportCheck replayed = check_report(browser, replay / "report.html");
  CHECK(replayed.problems == kNoProblems);
  CHECK_THAT(Catch::Detail::stringify(replayed.charts), Contains("Packets sent"));

  const ReportCheck alert = check_report(browser, failed.folder() / "report.html");
  CHECK(alert.problems == kNoProblems);
  CHECK_THAT(alert.text, Contains("flow 0 (host1 to host0) failed"));
}

const std::string kOddHost = R"(=<script>throw "h",'1'</script>)";
const std::string kOddFlow = R"(=</script><script>throw "f",'2\')";

/// Flow 0 fails, as its packet is always lost. Flow 1 has no name, and flow 2 takes longest.
std::string three_flows(bool has_names) {
  const auto name = [&](const std::string& text) {
    return has_names ? fmt::format("name = {}\n", boost::json::serialize(boost::json::string(text)))
                     : "";
  };
  return with_hosts(3) + "retransmit.max_retries = 1\n" +
         (has_names ? "[[host]]\nhost = 1\n" : "") + name(kOddHost) +
         "[[flow]]\nsrc = 1\ndst = 0\nsize = 1\n" + name(kOddFlow) +
         "[[flow]]\nsrc = 0\ndst = 2\nsize = 2\n" + "[[flow]]\nsrc = 2\ndst = 1\nsize = 40000\n" +
         name("@backup") + "[[drop]]\nflow = 0\npacket = 0\ntimes = 100\n";
}

const std::string kOddFailure =
    "flow 0 '" + kOddFlow + "' (host1 '" + kOddHost + "' to host0) failed";

/// `csv` with these cells at the ends of its lines.
std::string with_last_cells(const std::string& csv, const Words& cells) {
  std::istringstream lines(csv);
  std::string longer;
  std::size_t row = 0;
  for (std::string line; std::getline(lines, line);) longer += line + ',' + cells.at(row++) + '\n';
  return longer;
}

TEST_CASE("Names stay text in the tables, the summary and the terminal, and change no result",
          "[run][names]") {
  const ScenarioFile file(three_flows(false));
  const ScenarioRun plain(file.path, {"--no-report"});
  write_file(file.path, three_flows(true));
  const ScenarioRun run(file.path, {"--no-report"});
  REQUIRE(run.status == 1);

  const std::string host = R"("'=<script>throw ""h"",'1'</script>")";
  const std::string flow = R"("'=</script><script>throw ""f"",'2\'")";
  CHECK(read_file(run.folder() / "flows.csv") ==
        with_last_cells(
            read_file(plain.folder() / "flows.csv"),
            {"name,src_name,dst_name", flow + ',' + host + ',', ",,", "'@backup,," + host}));
  CHECK(read_file(run.folder() / "counters.csv") ==
        with_last_cells(read_file(plain.folder() / "counters.csv"), {"peer_name", "", host, ""}));
  CHECK(run.verdict() == plain.verdict());

  boost::json::value summary = boost::json::parse(read_file(run.folder() / "summary.json"));
  CHECK(summary.at("names") == boost::json::object{{"hosts", {{"host1", kOddHost}}},
                                                   {"flows", {{"0", kOddFlow}, {"2", "@backup"}}}});
  boost::json::value unnamed = boost::json::parse(read_file(plain.folder() / "summary.json"));
  summary.as_object().erase("names");
  summary.at("limited_by").at(0).at("evidence") = unnamed.at("limited_by").at(0).at("evidence");
  CHECK(summary == unnamed);

  CHECK_THAT(run.out, Contains("flow 2 '@backup' (host2 to host1 '" + kOddHost + "')\n"));
  CHECK_THAT(run.err, Contains(kOddFailure));
  CHECK_THAT(plain.out, !Contains("slowest"));
}

TEST_CASE("A Perfetto trace names its host, and the flows that it sends and receives",
          "[run][names]") {
  const ScenarioRun run(ScenarioFile(three_flows(true)).path, {"--perfetto", "1", "--no-report"});
  const boost::json::value trace = boost::json::parse(read_file(run.folder() / "perfetto.json"));
  std::map<std::string, std::set<std::string>> names;  // by the kind of event
  for (const boost::json::value& event : trace.at("traceEvents").as_array()) {
    const std::string kind(event.at("name").as_string());
    const auto* name =
        event.at("args").as_object().if_contains(kind == "process_name" ? "name" : "flow");
    if (name != nullptr) names[kind].emplace(name->as_string());
  }
  CHECK(names["process_name"] == std::set{"host1 '" + kOddHost + "' (model)"});
  CHECK(names["send"] == std::set{kOddFlow});
  CHECK(names["data"] == std::set<std::string>{"@backup"});
}

TEST_CASE("Names stay text in the pages of compare and of a run", "[run][names][browser]") {
  const TempDir out;
  const Outcome compare =
      run_uenic({"compare", ScenarioFile(three_flows(true)).path, "--out", out.path()});
  CHECK_THAT(compare.err, Contains("uec: " + kOddFailure));
  Browser browser;
  const ReportCheck all = check_report(browser, out / "report.html");
  CHECK(all.problems == kNoProblems);
  CHECK_THAT(all.text, Contains("uec: " + kOddFailure));

  const ReportCheck one = check_report(browser, out / "uec/report.html");
  CHECK(one.problems == kNoProblems);
  CHECK_THAT(one.text, Contains(kOddFailure) && Contains("error\t" + kOddFlow + '\t' + kOddHost) &&
                           Contains("flow 2 '@backup' (host2 to host1 '" + kOddHost + "')"));
}

}  // namespace
}  // namespace uenic::test
