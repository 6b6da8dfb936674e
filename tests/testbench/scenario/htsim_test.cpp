#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <catch2/catch.hpp>

#include "testbench/scenario/htsim/triggers.hpp"
#include "tests/support/scenario_text.hpp"
#include "tlm/fabric/routes.hpp"

namespace uenic::testbench {
namespace {

using Assignments = std::vector<std::string>;

// Two pods of two leaves, each with two hosts. An agg has 2 x 200 Gb/s down and 4 x 50 up.
const std::string kThreeTiers = R"(Nodes 8
Tiers 3
Podsize 4
Tier 0
Downlink_speed_Gbps 200
Downlink_Latency_ns 100
Radix_Down 2
Radix_Up 2
Switch_Latency_ns 1
Tier 1
Downlink_speed_Gbps 200
Downlink_Latency_ns 200
Radix_Down 2
Radix_Up 4
Oversubscribed 2
Switch_Latency_ns 20
Tier 2
Downlink_speed_Gbps 50
Downlink_Latency_ns 300
Radix_Down 4
Bundle 2
Switch_Latency_ns 400
)";

const std::string kTwoTiers = R"(Nodes 8
Tiers 2
Podsize 8
Tier 0
Downlink_speed_Gbps 100
Downlink_Latency_ns 1000
Radix_Down 4
Radix_Up 4
Tier 1
Downlink_speed_Gbps 100
Downlink_Latency_ns 1000
Radix_Down 4
Bundle 2
)";

/// Lines 1 to 4 are the header, with the counts that `body` needs.
std::string matrix_of(const std::string& body) {
  const auto count = [text = "\n" + body](std::string_view piece) {
    int found = 0;
    for (auto at = text.find(piece); at != std::string::npos; at = text.find(piece, at + 1))
      ++found;
    return found;
  };
  return fmt::format("Nodes 8\nConnections {}\nTriggers {}\nFailures {}\n{}\n", count("->"),
                     count("\ntrigger"), count("\nfailure"), body);
}

const std::string kCrossingFlow = "0->7 start 0 size 1\n";
const std::string kSmallMatrix = matrix_of(kCrossingFlow);

Scenario read_pair(const std::string& cm, const std::string& topo = kThreeTiers,
                   const Assignments& assignments = {}) {
  const test::TempDir dir;
  test::write_file(dir / "t.cm", cm);
  test::write_file(dir / "t.topo", topo);
  return read_htsim_scenario({dir / "t.cm", dir / "t.topo"}, assignments, {});
}

/// The peers of a switch, in the order of its ports.
std::string peers_of(const fabric::Topology& topology, std::string_view name) {
  const fabric::NodeId node = topology.find(name).value_or(0);
  std::string peers;
  for (const fabric::Cable& cable : topology.cables) {
    if (cable.lower != node && cable.upper != node) continue;
    peers += fmt::format("{}@{} ", topology.name_of(cable.lower + cable.upper - node),
                         cable.spec.rate_mbps / 1000.0);
  }
  return peers;
}

std::string changed(const std::string& text, std::string_view piece, std::string_view by) {
  REQUIRE(text.find(piece) != std::string::npos);
  return boost::replace_first_copy(text, piece, by);
}

auto refusal_at(std::string_view file, int line, const std::string& message) {
  return Catch::Predicate<std::string>(
      [=](const std::string& text) {
        return text.find(fmt::format("/{}:{}: ", file, line)) != std::string::npos &&
               text.find(message) != std::string::npos && text.find("; ") != std::string::npos;
      },
      fmt::format("line {}, '{}' and a remedy", line, message));
}

TEST_CASE("Three tiers are wired by pod and place, with each tier's own figures", "[htsim]") {
  const Scenario s = read_pair(kSmallMatrix);
  CHECK(s.topology.switches() == 4 + 4 + 4);
  CHECK(peers_of(s.topology, "leaf2") == "host4@200 host5@200 agg2@200 agg3@200 ");
  CHECK(peers_of(s.topology, "agg3") == "leaf2@200 leaf3@200 core1@50 core1@50 core3@50 core3@50 ");
  CHECK(peers_of(s.topology, "core2") == "agg0@50 agg0@50 agg2@50 agg2@50 ");
  // Each way: links of 2 x (100 + 200 + 300) ns, and switches of 2 x (1 + 20) + 400.
  CHECK(fabric::Routes(s.topology).unloaded_rtt(0, 7, 0, 0) == sim::Picos{2} * 1'642'000);
  CHECK(s.settings.nic.line_rate_mbps == 200'000);
  CHECK_FALSE(s.check_payload);
  CHECK(s.warnings.empty());
  CHECK(read_pair(kSmallMatrix, kThreeTiers, {"check.payload=true"}).check_payload);
}

TEST_CASE("Slow spines and a dead link can be set beside a topology's file", "[htsim]") {
  const Scenario s = read_pair(kSmallMatrix, kTwoTiers,
                               {"topology.slow_spines=1", "topology.dead_link=Leaf1-spine1"});
  CHECK_THAT(peers_of(s.topology, "leaf1"),
             Catch::EndsWith("host7@100 spine0@25 spine0@25 spine1@100 spine1@100 "));
  for (const fabric::Cable& cable : s.topology.cables) {
    CHECK(cable.queue_scale == (s.topology.name_of(cable.upper) == "spine0" ? 0.25 : 1));
  }
  std::string outages;
  for (const auto& [from, to, down, up] : s.fabric.outages) {
    outages += fmt::format("{}>{}:{}:{} ", from, to, down, up == sim::kNever);
  }
  CHECK(outages == "9>11:0:true 11>9:0:true ");

  const Scenario tall =
      read_pair(kSmallMatrix, kThreeTiers, {"topology.slow_spines=3", "topology.slow_factor=10%"});
  CHECK(peers_of(tall.topology, "agg1") ==
        "leaf0@200 leaf1@200 core1@5 core1@5 core3@50 core3@50 ");
}

TEST_CASE("A setting that does not fit the topology's file is refused", "[htsim][error]") {
  const auto [assignment, message] = GENERATE(table<std::string, std::string>({
      {"nic.line_rate=400G", "t.topo makes it 100Gbps"},
      {"topology.hosts=4", "t.topo makes it 8"},
      {"topology.link_latency=1us", "does not apply to a topology from a file"},
      {"topology.slow_spines=3", "the top tier has 2 switches"},
      {"topology.dead_link=leaf0", "write its two ends"},
      {"topology.dead_link=leaf0-spine2", "is not a node"},
      {"topology.dead_link=leaf0-spine0,leaf0-leaf1", "such as spine0"},
  }));
  CHECK_THROWS_WITH(read_pair(kSmallMatrix, kTwoTiers, {assignment}),
                    Catch::StartsWith("--set " + assignment) && Catch::Contains(message));
  CHECK_THROWS_WITH(
      read_pair(kSmallMatrix, kTwoTiers, {"topology.slow_spines=1", "topology.slow_factor=0"}),
      Catch::Contains("under 1 Mb/s"));
}

TEST_CASE("A scenario finds topology.file beside itself, and changes its cables", "[htsim]") {
  const test::TempDir dir;
  test::write_file(dir / "x.topo", kTwoTiers);
  test::write_file(dir / "s.toml",
                   "format_version = 1\ntopology.file = 'x.topo'\n" + test::kOneFlow + R"([[link]]
from = "spine1"
to = "leaf0"
rate = "10Gbps"
latency = "3us"
[[link]]
host = 0
rate = "1Gbps")");
  Scenario s = read_scenario(dir / "s.toml", {}, {});
  Assignments resolved;
  for (const auto& [key, value] : s.resolved) resolved.push_back(fmt::format("{}={}", key, value));
  s = read_scenario(dir / "s.toml", resolved, {});
  CHECK(peers_of(s.topology, "spine1") == "leaf0@10 leaf0@10 leaf1@100 leaf1@100 ");
  CHECK(fabric::Routes(s.topology).unloaded_rtt(1, 7, 0, 0) == sim::Picos{2} * 6'000'000);
  REQUIRE(s.warnings.size() == 1);
  CHECK_THAT(s.warnings[0], Catch::Contains("s.toml:14: host0 still sends at nic.line_rate"));
}

TEST_CASE("A failure removes one uplink, and routes go round it", "[htsim]") {
  const auto without = [](const std::vector<std::pair<int, int>>& links) {
    std::string body = kCrossingFlow;
    for (const auto& [agg, link] : links) {
      body += fmt::format("failure switch_type AGG switch_id {} link_id {}\n", agg, link);
    }
    return read_pair(matrix_of(body)).topology;
  };
  CHECK(peers_of(without({{3, 2}}), "agg3") == "leaf2@200 leaf3@200 core1@50 core1@50 core3@50 ");

  // core0 is left with no cable at all, and agg2 is left with none up.
  const fabric::Topology cut = without({{0, 0}, {0, 1}, {2, 0}, {2, 1}, {2, 2}, {2, 3}});
  const fabric::Routes routes(cut);
  const auto ports = routes.ports_towards(/*leaf0*/ 8, 7);
  CHECK(std::vector(ports.begin(), ports.end()) == std::vector<std::uint32_t>{3});

  CHECK_THROWS_WITH(without({{0, 0}, {0, 1}, {0, 2}, {0, 3}, {1, 0}, {1, 1}, {1, 2}, {1, 3}}),
                    refusal_at("t.cm", 13, "leaf2 has no path to leaf0"));
  const std::string one =
      matrix_of(kCrossingFlow + "failure switch_type AGG switch_id 0 link_id 0");
  CHECK_THROWS_WITH(read_pair(one, kTwoTiers), refusal_at("t.cm", 6, "only three tiers"));
  CHECK_THROWS_WITH(read_pair(one, kThreeTiers, {"topology.dead_link=core0-agg0"}),
                    refusal_at("t.cm", 6, "names this link too"));
}

TEST_CASE("htsim's files give their evident meaning however they are typed", "[htsim]") {
  const auto [piece, by] = GENERATE(table<std::string, std::string>({{"\n", "\r\n"},
                                                                     {"\n", "\r"},
                                                                     {"\n", " # remark\n\n"},
                                                                     {" ", "\t"},
                                                                     {" ", "  "},
                                                                     {" ", "\u00A0"},
                                                                     {"->", " -> "},
                                                                     {"Nodes", "\uFEFFNODES"}}));
  const std::string cm =
      matrix_of("1->0 size 2e6 start 2.9\n7->3 id 9 start 0.30000000000000004 size 5000000000");
  const Scenario s = read_pair(boost::replace_all_copy(cm, piece, by),
                               boost::replace_all_copy(kThreeTiers, piece, by));
  std::string flows;
  for (const Flow& f : s.flows) {
    flows += fmt::format("{}>{} {} {}; ", f.src, f.dst, f.start_ps, f.bytes);
  }
  CHECK(flows == "1>0 2900000 2000000; 7>3 300000 5000000000; ");
  CHECK(s.topology.cables.size() == 8 + 8 + 16);
  CHECK(s.warnings.empty());
}

TEST_CASE("A header line with another separator is no unknown one", "[htsim]") {
  CHECK_THROWS_WITH(read_pair("Nodes=8\n", kTwoTiers),
                    Catch::Contains("t.cm:1: 'Nodes=8' has '=' after Nodes"));
}

TEST_CASE("What htsim reads and does not use draws one warning each", "[htsim]") {
  std::string topo = changed(kTwoTiers, "Tier 0\n", "Color red\nTier 0\nQueue_Down 100\n");
  const Scenario s =
      read_pair("Seed 4\n" + matrix_of("0->1 start 0 size 1 prio 1\n1->2 start 0 size 1 prio 2\n"
                                       "trigger id 1 oneshot count 2"),
                topo + "Queue_Down 5\nQueue_Up 5\nRadix_Up 1\n");
  const std::vector<std::string> expected = {"t.cm:1: the header line 'Seed'",
                                             "t.cm:6 and 1 more: prio",
                                             "t.cm:8: count",
                                             "t.cm:8: no flow waits",
                                             "t.topo:4: the header line 'Color'",
                                             "t.topo:6 and 1 more: Queue_Down",
                                             "t.topo:17: Queue_Up",
                                             "t.topo:18: Radix_Up"};
  REQUIRE(s.warnings.size() == expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    CHECK_THAT(s.warnings[i], Catch::Contains(expected[i]));
  }
}

TEST_CASE("Faster uplinks load as they are, and as htsim needs them written", "[htsim]") {
  // One uplink of 400 Gb/s for four hosts of 100. htsim's ratio counts ports, not speeds.
  std::string topo = changed(kTwoTiers, "Radix_Up 4\nTier 1\nDownlink_speed_Gbps 100",
                             "Radix_Up 1\nTier 1\nDownlink_speed_Gbps 400");
  topo = changed(topo, "Radix_Down 4\nBundle 2", "Radix_Down 2");
  const Scenario plain = read_pair(kSmallMatrix, topo);
  CHECK(peers_of(plain.topology, "spine0") == "leaf0@400 leaf1@400 ");
  CHECK(plain.warnings.empty());

  topo = changed(kTwoTiers, "Tier 1\nDownlink_speed_Gbps 100", "Tier 1\nDownlink_speed_Gbps 200");
  const Scenario bent = read_pair(kSmallMatrix, changed(topo, "4\nBundle", "2\nBundle"));
  CHECK(peers_of(bent.topology, "spine0") == "leaf0@200 leaf0@200 leaf1@200 leaf1@200 ");
  CHECK_THAT(bent.warnings.at(0), Catch::Contains("t.topo:12: Radix_Down is 2"));
}

TEST_CASE("msg lines of one id are the messages of one flow", "[htsim]") {
  const Scenario s = read_pair(matrix_of(
      "0->1 id 1 msg start 3 size 500\n2->3 id 2 start 0 size 9\n0->1 id 1 msg 2 start 3 size 500\n"
      "0->1 id 1 start 3 size 20 msg"));
  REQUIRE(s.flows.size() == 2);
  CHECK(s.flows[0].bytes == 1020);
  CHECK(s.flows[0].message_bytes == 500);
}

TEST_CASE("Each kind of trigger starts its flows at its own firings", "[htsim][trigger]") {
  const Scenario s = read_pair(matrix_of(R"(trigger id 7 multishot
0->1 start 0 size 1 send_done_trigger 7 recv_done_trigger 8
0->2 start 0 size 1 send_done_trigger 7 recv_done_trigger 8
0->3 trigger 7 size 1 recv_done_trigger 8
0->4 trigger 7 size 1 send_done_trigger 9
0->5 trigger 8 size 1
0->6 trigger 8 size 1
0->7 trigger 9 size 1
trigger count 2 barrier id 8
trigger id 9 oneshot)"));
  using Flows = std::vector<std::uint32_t>;
  const auto list = [](auto flows) { return Flows(flows.begin(), flows.end()); };
  Triggers triggers(s.flows);
  CHECK(list(triggers.fire(7)) == Flows{2});
  CHECK(list(triggers.fire(8)).empty());
  SECTION("when all flows end") {
    CHECK(list(triggers.fire(7)) == Flows{3});
    CHECK(list(triggers.fire(8)) == Flows{4, 5});
    CHECK(list(triggers.fire(8)).empty());
    CHECK(list(triggers.fire(9)) == Flows{6});
  }
  SECTION("when flows fail") {
    CHECK(list(triggers.forfeit(7)) == Flows{3});
    CHECK(list(triggers.forfeit(8)).empty());
    CHECK(list(triggers.forfeit(8)) == Flows{4, 5});
  }
}

// clang-format off
TEST_CASE("A bad line of a connection matrix is refused", "[htsim][error]") {
  const std::string first = "0->1 id 1 msg 5 start 0 size 10\n";
  const std::string fires = "1->2 start 0 size 1 send_done_trigger 1\n";
  const std::string failure = "failure switch_type AGG switch_id 0 link_id 0\n";
  const auto [body, line, message] = GENERATE_COPY(table<std::string, int, std::string>({
      {"0->8 start 0 size 1", 1, "use 0 to 7"},
      {"x->1 start 0 size 1", 1, "source: 'x' is not a number"},
      {"3->", 1, "destination: '' is not a number"},
      {"3->3 start 0 size 1", 1, "sends to itself"},
      {"0 1 start 0 size 1", 1, "write SRC->DST"},
      {"0->1 size 1", 1, "neither start nor trigger"},
      {"0->1 start 0 trigger 1 size 1", 1, "both start and trigger"},
      {"0->1 start 0", 1, "has no size"},
      {"0->1 start size 1", 1, "start has no value"},
      {"0->1 start 0 size", 1, "size has no value"},
      {"0->1 start 0 size 1 size 2", 1, "size is here twice"},
      {"0->1 start 0 sise 1", 1, "did you mean size?"},
      {"0->1 start -1 size 1", 1, "is negative"},
      {"0->1 start 1,5 size 1", 1, "has a comma"},
      {"0->1 start 4000000000 size 1", 1, "picoseconds"},
      {"0->1 start 0 size 1.5", 1, "is not a whole number"},
      {"0->1 start 0 size 2e15", 1, "to 1PB"},
      {"0->1 id 0 start 0 size 1", 1, "use 1 to"},
      {"Nodes 8", 1, "is on line 1 too"},
      {first + "triger id 1 oneshot", 2, "did you mean trigger?"},
      {first + "0->1 id 1 start 0 size 10", 2, "line 5 has this id too"},
      {first + "0->2 id 1 msg start 0 size 10", 2, "msg lines between different hosts"},
      {first + "0->1 id 1 msg start 1 size 10", 2, "msg lines with different starts"},
      {first + "0->1 id 1 msg start 0 size 11", 2, "msg lines of different sizes"},
      {first + "0->1 id 1 msg start 0 size 0", 2, "msg lines of size 0"},
      {first + "0->1 id 1 msg start 0 size 5\n0->1 id 1 msg start 0 size 5", 3, "different sizes"},
      {first + "0->1 id 1 msg 4 start 0 size 10", 2, "do not rise"},
      {first + "0->1 id 1 msg trigger 1 size 10", 2, "msg lines with triggers"},
      {"trigger id 1", 1, "has one kind"},
      {"trigger id 1 oneshot barrier", 1, "has one kind"},
      {"trigger oneshot", 1, "has no id"},
      {"trigger id 1 barrier", 1, "has no count"},
      {"trigger id 1 barrier 2", 1, "write id or count before it"},
      {"trigger id 1 oneshot\ntrigger id 1 multishot", 2, "defined on line 5 too"},
      {fires, 1, "trigger 1 is not defined"},
      {fires + fires + "trigger id 1 oneshot", 2, "line 5 fires it too"},
      {fires + "2->3 trigger 1 size 1\ntrigger id 1 barrier count 2", 2, "2->3 can never start"},
      {fires + "2->3 trigger 1 size 1\n3->4 trigger 1 size 1\ntrigger id 1 multishot", 3,
       "waits for firing 2 of trigger 1"},
      {"2->3 trigger 1 size 1 send_done_trigger 1\ntrigger id 1 oneshot", 1, "can never start"},
      {first + "failure switch_type TOR switch_id 0 link_id 0", 2, "'TOR' is not modelled"},
      {first + "failure switch_type AG switch_id 0 link_id 0", 2, "'AG' is unknown"},
      {first + "failure switch_type AGG switch_id 0", 2, "has no link_id"},
      {first + "failure switch_type AGG switch_id 4 link_id 0", 2, "switch_id 0 to 3"},
      {first + "failure switch_type AGG switch_id 0 link_id 4", 2, "link_id 0 to 3"},
      {first + failure + failure, 3, "an earlier line has this link"},
  }));
  CAPTURE(body);
  CHECK_THROWS_WITH(read_pair(matrix_of(body)), refusal_at("t.cm", 4 + line, message));
}

TEST_CASE("A bad header or topology is refused at its line", "[htsim][error]") {
  struct Slip { const char* piece; const char* by; int line; const char* message; };
  for (const auto& [piece, by, line, message] : std::initializer_list<Slip>{
      {"Nodes 8", "Nodes 16", 1, "the topology has 8 hosts"},
      {"Nodes 8", "Nodes 1e9", 1, "use 2 to 65536"},
      {"Nodes 8", "Nodes", 1, "has 0 values"},
      {"Nodes 8", "", 5, "no Nodes line"},
      {"Connections 1", "Connections 2", 2, "write Connections 1"},
      {"Connections 1", "", 1, "Connections is missing"},
      {"Triggers 0", "Triggers 1", 3, "has 0 trigger lines"},
      {"Failures 0", "Failures 1", 4, "has 0 failure lines"}}) {
    CHECK_THROWS_WITH(read_pair(changed(kSmallMatrix, piece, by)), refusal_at("t.cm", line, message));
  }
  CHECK_THROWS_WITH(read_pair(matrix_of("")), refusal_at("t.cm", 1, "has no flow"));
  CHECK_THROWS_WITH(read_pair(kSmallMatrix, "\n"), Catch::Contains("t.topo: the file is empty"));

  for (const auto& [piece, by, line, message] : std::initializer_list<Slip>{
      {"Nodes 8", "", 1, "no Nodes line"},
      {"Podsize 4", "", 1, "no Podsize line"},
      {"Tiers 3", "Tiers 4", 2, "use 2 to 3"},
      {"Tiers 3", "Tiers 2", 3, "write Podsize 8"},
      {"Tiers 3\nPodsize 4", "Tiers 2\n", 17, "no Tier 2 in two tiers"},
      {"Podsize 4", "Podsize 3", 3, "does not divide Nodes"},
      {"Podsize 4", "Bundle 1", 3, "below a Tier line"},
      {"Tier 1", "Tier 0", 10, "is on line 4 too"},
      {"Tier 2", "Tier 3", 17, "use 0 to 2"},
      {"Radix_Up 2", "", 4, "Tier 0 has no Radix_Up"},
      {"Radix_Up 2", "Radix_Down 2", 8, "is on line 7 too"},
      {"Radix_Up 2", "RadixUp 2", 8, "did you mean Radix_Up?"},
      {"Radix_Up 2", "Radix_Up 2 4", 8, "has 2 values"},
      {"Radix_Down 2", "Radix_Down 3", 7, "does not divide Podsize"},
      {"Gbps 200", "Gbps 0", 5, "use 0.001 to 8000"},
      {"ns 100", "ns 1e8", 6, "use 0 to 10000000"},
      {"Switch_Latency_ns 1", "Bundle 2", 9, "write Bundle 1"},
      {"Bundle 2", "Bundle 3", 14, "no multiple of Tier 2's Bundle"},
      {"Radix_Down 4", "Radix_Down 8", 20, "write Radix_Down 4"},
      {"Oversubscribed 2", "Oversubscribed 4", 15, "400 Gb/s down and 200 up"},
      {"Oversubscribed 2", "", 10, "Oversubscribed is 1"},
      {"Nodes 8", "Nodes 65536", 7, "32768 leaves"},
      {"Radix_Up 2", "Radix_Up 65536", 8, "131076 switches"},
      {"Nodes 8\nTiers 3\nPodsize 4\nTier 0\nDownlink_speed_Gbps 200\nDownlink_Latency_ns 100\n"
       "Radix_Down 2\nRadix_Up 2",
       "Nodes 4096\nTiers 3\nPodsize 4096\nTier 0\nDownlink_speed_Gbps 200\nDownlink_Latency_ns 100\n"
       "Radix_Down 2\nRadix_Up 1000", 8, "2052096 cables"}}) {
    CHECK_THROWS_WITH(read_pair(kSmallMatrix, changed(kThreeTiers, piece, by)),
                      refusal_at("t.topo", line, message));
  }
  CHECK_THROWS_WITH(read_pair(kSmallMatrix, kThreeTiers.substr(0, kThreeTiers.find("Tier 2"))),
                    refusal_at("t.topo", 2, "there is no Tier 2"));
}
// clang-format on

TEST_CASE("The manual's htsim files are read without a warning", "[htsim]") {
  const std::string page = test::read_file(test::source_path("docs/guides/htsim.md"));
  const auto example = [&](const std::string& kind) {
    const std::string rest = page.substr(page.find("```" + kind + "\n"));
    return rest.substr(rest.find('\n'), rest.find("\n```") - rest.find('\n'));
  };
  CHECK(read_pair(example("cm"), example("topo")).warnings.empty());
}

}  // namespace
}  // namespace uenic::testbench
