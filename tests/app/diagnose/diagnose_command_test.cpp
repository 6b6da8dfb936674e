#include <boost/json/parse.hpp>
#include <catch2/catch.hpp>

#include "tests/support/scenario_run.hpp"

namespace uenic::test {
namespace {

TEST_CASE("A run's counters give away what was wrong with its fabric", "[diagnose]") {
  const auto [vector, assignments, verdict] = GENERATE(table<std::string, Words, std::string>({
      {"one_flow", {}, "healthy"},
      {"short_incast", {}, "healthy"},
      {"short_incast", {"fabric.buffer=200KB", "fabric.trim=true"}, "healthy"},
      {"short_incast", {"fabric.buffer=200KB", "fabric.ecn=false"}, "ecn_not_configured"},
      {"short_incast", {"fabric.buffer=200KB", "topology.hosts=32"}, "undersized"},
      {"ecmp_collision", {}, "load_imbalance"},
      {"ecmp_collision", {"fabric.load_balancing=spray"}, "healthy"},
      {"ecmp_collision",
       {"fabric.load_balancing=spray", "topology.uplink_rate=50Gbps", "fabric.buffer=100KB"},
       "undersized"},
  }));
  CAPTURE(vector, assignments);
  const ScenarioRun run(vector_path(vector), set(assignments + Words{"check.payload=false"}));
  REQUIRE(run.status == 0);

  const Outcome json = run_uenic({"diagnose", run.folder(), "--format", "json"});
  REQUIRE(json.status == 0);
  const boost::json::value answer = boost::json::parse(json.out);
  CHECK(std::string(answer.at("verdict").as_string()) == verdict);
  CHECK(!answer.at("evidence").as_array().empty());
  CHECK_THAT(run_uenic({"diagnose", run.folder() / "counters.csv"}).out,
             Catch::StartsWith("verdict: " + verdict + "\n"));
  const bool is_in_report =
      read_file(run.folder() / "report.html").find('"' + verdict + '"') != std::string::npos;
  CHECK(is_in_report);
}

TEST_CASE("diagnose refuses a folder without counters, and an unknown format", "[diagnose]") {
  const TempDir folder;
  const Outcome empty = run_uenic({"diagnose", folder.path()});
  CHECK(empty.status == 2);
  CHECK_THAT(empty.err, Catch::Contains("counters.csv: No such file"));
  const Outcome format = run_uenic({"diagnose", folder.path(), "--format", "xml"});
  CHECK(format.status == 2);
  CHECK_THAT(format.err, Catch::Contains("'xml' is neither text nor json"));
}

}  // namespace
}  // namespace uenic::test
