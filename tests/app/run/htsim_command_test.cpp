#include <catch2/catch.hpp>

#include "tests/support/scenario_run.hpp"

namespace uenic::test {
namespace {

const Words kOnAStar = set({"topology.kind=star"});

/// `uenic run --cm`.
struct MatrixRun : ScenarioRun {
  MatrixRun(const std::filesystem::path& cm, const Words& arguments)
      : ScenarioRun("--cm=" + cm.string(), Words{"--no-report"} + arguments) {}

  [[nodiscard]] double start_us(std::size_t flow) const { return flows().number(flow, "start_us"); }
  [[nodiscard]] Approx end_us(std::size_t flow) const {
    return Approx(start_us(flow) + flows().number(flow, "fct_us")).margin(0.002);
  }
};

TEST_CASE("Triggers start flows when others are done, and flows.csv says when", "[run][htsim]") {
  const ScenarioFile file(R"(Nodes 8
Connections 6
Triggers 3
0->1 id 9 start 2.5 size 400000 send_done_trigger 1 recv_done_trigger 2
2->3 id 8 start 0 size 4096 send_done_trigger 1
4->5 id 7 trigger 1 size 1 send_done_trigger 3
6->7 id 6 trigger 1 size 1 send_done_trigger 3
1->0 id 5 trigger 2 size 1
3->2 id 4 trigger 3 size 1
trigger id 1 multishot
trigger id 2 oneshot
trigger id 3 barrier count 2
)");
  const MatrixRun run(file.path, kOnAStar);
  REQUIRE(run.status == 0);
  CHECK(run.flows().text(5, "flow") == "5");
  CHECK(run.start_us(0) == 2.5);
  CHECK(run.start_us(2) == run.end_us(1));
  CHECK(run.start_us(3) == run.end_us(0));
  CHECK(run.start_us(5) == run.end_us(3));
  // The last ACK takes two links of 1 us back to the sender.
  CHECK(run.start_us(3) - run.start_us(4) == Approx(2).margin(0.2));
}

TEST_CASE("Flows that wait for a failed one are named, and the run ends", "[run][htsim]") {
  const ScenarioFile file(R"(Nodes 4
Connections 5
Triggers 2
0->1 start 0 size 1 recv_done_trigger 1
2->3 start 0 size 1 send_done_trigger 1
2->3 trigger 1 size 1
2->3 trigger 1 size 1 send_done_trigger 2
2->3 trigger 2 size 1
trigger id 1 multishot
trigger id 2 oneshot
)");
  const MatrixRun run(file.path, kOnAStar + set({"topology.dead_link=host0-switch0"}));
  CHECK(run.status == 1);
  CHECK(summary_value(run.folder(), "end") == "\"done\"");
  std::string statuses;
  for (std::size_t flow = 0; flow < 5; ++flow) statuses += run.flows().text(flow, "status") + ' ';
  CHECK(statuses == "error ok ok unfinished unfinished ");
  CHECK_THAT(run.err, Catch::Contains("flow 3 (host2 to host3) is unfinished: it waits for firing "
                                      "2 of trigger 1, which has fired 1 time"));
}

TEST_CASE("run takes a scenario or htsim's two files", "[run][htsim]") {
  const ScenarioFile file("Nodes 2\nConnections 1\n0->1 start 0 size 1\n");
  const std::vector<std::pair<Words, std::string>> mistakes = {
      {{"--cm", file.path}, "add --topo FILE"},
      {{"--cm", file.path, "--topo", "absent.topo"}, "absent.topo: No such file"},
      {{"s.toml", "--cm", file.path}, "not both"},
      {{"s.toml", "--topo", "x.topo"}, "--topo goes with --cm"},
      {{"x.cm"}, "write --cm x.cm"},
  };
  for (const auto& [words, message] : mistakes) {
    const Outcome outcome = run_uenic(Words{"run", "--out", file.folder / "out"} + words);
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, Catch::Contains(message));
  }
}

TEST_CASE("htsim's own files finish as they do there, or are refused by name", "[run][htsim]") {
  const auto folder = shared_path("reference/htsim");
  if (!folder) return;
  const std::string ls16 = "ls16_4x4_4sp.topo";
  const std::string tree = "public/fat_tree_128_4os.topo";
  const auto [cm, topo, flows, message] =
      GENERATE_COPY(table<std::string, std::string, int, std::string>({
          {"public/foo2.cm", tree, 12, ""},
          {"public/gen_alltoall_prio_8n.cm", "public/test.topo", 56, "4 and 55 more: prio"},
          {"public/perm_16n_16c_2MB.cm", ls16, 16, ""},
          {"public/perm_32n_32c_2MB.cm", "public/leaf_spine_tiny.topo", 32, ""},
          {"public/incast_3-1_overlapped.tm", tree, 3, ""},
          {"public/test_cr_1f10m1p.cm", "", 1, ""},
          {"public/a2a.cm", ls16, 0, "a2a.cm:2: Connections is 3600, but the file has 240"},
          {"grammar/barrier.cm", ls16, 3, ""},
          {"grammar/recv_done.cm", ls16, 2, ""},
          {"grammar/failure.cm", ls16, 0, "failure.cm:5: failure: only three tiers"},
      }));
  CAPTURE(cm);
  const MatrixRun run(*folder / cm, topo.empty() ? kOnAStar : Words{"--topo", *folder / topo});
  CHECK(run.status == (flows == 0 ? 2 : 0));
  CHECK_THAT(run.err, Catch::Contains(message));
  CHECK(run.err.empty() == message.empty());
  if (flows != 0) CHECK(run.number("flows_ok") == flows);
  if (cm.ends_with("1p.cm")) CHECK(run.number("data_packets") == 10);
  if (cm.ends_with("barrier.cm")) CHECK(run.start_us(2) == Approx(16.3802).epsilon(0.05));
}

/// A row of htsim's results.csv.
struct ReferenceRun : MatrixRun {
  ReferenceRun(const std::filesystem::path& folder, const Csv& results, std::size_t row,
               const Words& settings = {})
      : MatrixRun(folder / results.text(row, "cm"),
                  Words{"--topo", folder / results.text(row, "topo")} + set(settings) +
                      set({results.text(row, "extra_flags").empty() ? "topology.slow_spines=0"
                                                                    : "topology.slow_spines=1"})) {
    REQUIRE(status == 0);
    const Csv rows = flows();
    for (std::size_t flow = 0; flow < rows.size(); ++flow) {
      const double fct_us = rows.number(flow, "fct_us");
      mean_fct_us += fct_us / static_cast<double>(rows.size());
      makespan_us = std::max(makespan_us, rows.number(flow, "start_us") + fct_us);
    }
  }

  double mean_fct_us = 0;
  double makespan_us = 0;
};

TEST_CASE("The reference cases end when they do in htsim", "[run][htsim]") {
  const auto folder = shared_path("reference/htsim");
  if (!folder) return;
  const Csv results(*folder / "results.csv");
  REQUIRE(results.size() == 10);
  for (std::size_t row = 0; row < results.size(); ++row) {
    const std::string name = results.text(row, "case");
    CAPTURE(name);
    const ReferenceRun run(*folder, results, row);
    const auto htsim = [&](const char* column, double tolerance) {
      return Approx(results.number(row, column)).epsilon(tolerance);
    };
    const bool is_permutation = name.starts_with("perm");
    CHECK(run.makespan_us == htsim("makespan_us", name == "single" ? 0.01
                                                  : is_permutation ? 0.1
                                                                   : 0.05));
    CHECK(run.number("data_packets") == results.number(row, "new_pkts"));
    if (is_permutation) CHECK(run.mean_fct_us == htsim("mean_fct_us", 0.05));
    if (name.starts_with("incast")) CHECK(run.number("trims") == htsim("nacks", 0.15));
  }
}

TEST_CASE("One path, no trimming and receiver credit have the effects that they have in htsim",
          "[run][htsim]") {
  const auto folder = shared_path("reference/htsim");
  if (!folder) return;
  const auto [name, variant, settings] = GENERATE(table<std::string, std::string, Words>({
      {"perm128", "single_path", {"fabric.load_balancing=ecmp"}},
      {"perm128_degraded", "single_path", {"fabric.load_balancing=ecmp"}},
      {"incast8", "no_trim_rto", {"fabric.load_balancing=spray", "fabric.trim=false"}},
      {"perm128_os4", "no_trim_rto", {"fabric.load_balancing=spray", "fabric.trim=false"}},
      {"incast8", "rccc", {"cc.algorithm=rccc"}},
  }));
  CAPTURE(name, variant);
  const Csv results(*folder / "results.csv");
  const Csv variants(*folder / "variants.csv");
  std::size_t row = 0;
  while (variants.text(row, "case") != name || variants.text(row, "variant") != variant) ++row;
  const ReferenceRun run(*folder, results, results.find("case", name), settings);
  CHECK(run.makespan_us == Approx(variants.number(row, "makespan_us")).epsilon(0.3));
  CHECK(run.number("retransmits") == Approx(variants.number(row, "rtx_pkts")).epsilon(0.2));
}

TEST_CASE("The model's NIC is sized to htsim's traffic, unless a size is given", "[run][htsim]") {
  // 8 us at 400 Gb/s are 100 packets.
  const ScenarioFile file("Nodes 2\nConnections 1\n0->1 start 0 size 1\n");
  const Words network = kOnAStar + set({"topology.link_latency=2us"});
  const auto window = [&](const Words& more) {
    return summary_value(MatrixRun(file.path, network + more).folder(), "settings/hw.window");
  };
  CHECK(window({}) == "\"512\"");
  CHECK(window(set({"hw.window=64"})) == "\"64\"");
  CHECK(window({"--engine", "rtl"}) == "\"256\"");
}

}  // namespace
}  // namespace uenic::test
