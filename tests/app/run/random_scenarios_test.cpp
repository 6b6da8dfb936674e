#include <fmt/format.h>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <catch2/catch.hpp>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "app/run/lookahead.hpp"
#include "testbench/support/shell_quote.hpp"
#include "tests/app/run/random_scenario.hpp"
#include "tests/support/files.hpp"
#include "tests/support/program.hpp"

// What must hold for every legal scenario.
namespace uenic::test {
namespace {

namespace fs = std::filesystem;

/// A scenario in a file, and its runs. The file is kept if there is a finding.
class Trial {
 public:
  Trial(RandomScenario given, std::string_view name)
      : scenario(std::move(given)), name_(fmt::format("{}.toml", name)) {
    write_file(folder_ / name_, scenario.text);
  }
  Trial(std::uint64_t seed, Fit fit)
      : Trial(draw_scenario(seed, fit),
              fmt::format("{}-{}", fit == Fit::kRtl ? "rtl" : "model", seed)) {}

  [[nodiscard]] bool allows_lanes() const {
    return app::lookahead_of(testbench::read_scenario(folder_ / name_, {}, {})) != 0;
  }

  /// Returns the summary, or nothing after a finding if the run gave none.
  std::optional<boost::json::object> run(std::string_view out, std::string_view options) {
    constexpr unsigned kCpuSeconds = 120;  // a run that polls for ever must not hang the test
    const Outcome outcome = run_shell(fmt::format(
        "cd {} && ulimit -t {} && uenic run {} --out {} {}",
        testbench::shell_quote(folder_.path().string()), kCpuSeconds, name_, out, options));
    const fs::path summary = folder_ / out / "summary.json";
    if (outcome.status <= 1 && exists(summary)) {
      return boost::json::parse(read_file(summary)).as_object();
    }
    report(fmt::format("exit status {} with {}: {}", outcome.status, options, outcome.err));
    return std::nullopt;
  }

  /// Two runs must write the same, but for what the summary says of engines.
  void compare(std::string_view one_options, std::string_view other_options) {
    auto one = run("one", one_options);
    auto other = run("other", other_options);
    if (!one || !other) return;
    std::vector<std::string> differences;
    for (const auto& [key, value] : *one) {
      if (key != "other_engines" && key != "compared" && value != (*other)[key]) {
        differences.emplace_back(key);
      }
    }
    for (const fs::path& file : fs::directory_iterator(folder_ / "one")) {
      const std::string name = file.filename();
      if (name == "summary.json" || name == ".uenic-files") continue;  // that has its fingerprint
      if (read_file(file) != read_file(folder_ / "other" / name)) differences.push_back(name);
    }
    if (differences.empty()) return;
    report(fmt::format("{} changes {}", other_options, fmt::join(differences, ", ")));
  }

  void report(std::string_view finding) const {
    const fs::path kept = fs::path(UENIC_FINDINGS_DIR) / name_;
    create_directories(kept.parent_path());
    write_file(kept, scenario.text);
    FAIL_CHECK(kept.string() << ": " << finding);
  }

  const RandomScenario scenario;

 private:
  TempDir folder_;
  std::string name_;
};

void compare_lanes_with_wheel(unsigned seeds) {
  unsigned compared = 0;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    Trial trial(seed, Fit::kModel);
    if (!trial.allows_lanes()) continue;
    // Some are cut short, with their lanes in full swing.
    std::string options = seed % 5 == 0 ? fmt::format("--set until={}us", 3 + seed % 47) : "";
    if (seed % 7 == 0) options += " --capture 0 --events 1";
    trial.compare(options, options + " --no-lanes");
    ++compared;
  }
  CHECK(compared > seeds / 2);
}

void compare_idle_engines(unsigned seeds, std::string_view firmware) {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    Trial trial(seed, Fit::kRtl);
    const std::string options = fmt::format("--no-report --firmware {}", firmware);
    trial.compare(options, fmt::format("{} --nic {}={}", options, trial.scenario.idle_host,
                                       seed % 3 == 0 ? "cosim" : "rtl"));
  }
}

void check_endings(unsigned seeds, Fit fit) {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    Trial trial(seed, fit);
    const auto summary =
        trial.run("out", fit == Fit::kRtl ? "--no-report --engine cosim" : "--no-report");
    if (!summary) continue;
    if (summary->at("end") != "done") {
      trial.report("it ends " + serialize(summary->at("end")));
    } else if (summary->at("delivery_faults") != 0) {
      trial.report(serialize(summary->at("first_delivery_fault")));
    } else if (!trial.scenario.has_faults && summary->at("flows_ok") != summary->at("flows")) {
      trial.report("with no fault, " + serialize(summary->at("problems").at(0)));
    }
  }
}

TEST_CASE("Lanes and the wheel give the same results on random scenarios", "[random]") {
  compare_lanes_with_wheel(150);
}

TEST_CASE("An idle NIC's engine changes no result of a random scenario", "[random]") {
  compare_idle_engines(20, "native");
}

// The frames of equal senders reach the switch in one picosecond, so their order decides.
TEST_CASE("An idle NIC's engine changes no result of an even incast", "[random]") {
  Trial trial({.text = "format_version = 1\ntopology.hosts = 66\n"
                       "generator = [{kind = 'incast', dst = 0, senders = 64, size = '200KB'}]\n"},
              "incast");
  trial.compare("--no-report", "--no-report --nic 65=rtl");
}

TEST_CASE("Random scenarios come to their end, and without faults every flow is ok", "[random]") {
  check_endings(200, Fit::kModel);
  check_endings(4, Fit::kRtl);
}

TEST_CASE("An idle NIC's engine changes nothing for its neighbours' RV32 cores", "[.][rv32]") {
  compare_idle_engines(4, "rv32");
}

TEST_CASE("Lanes and the wheel agree on thousands of scenarios", "[.][nightly]") {
  compare_lanes_with_wheel(5000);
}

TEST_CASE("Idle engines change none of hundreds of scenarios", "[.][nightly]") {
  compare_idle_engines(500, "native");
}

TEST_CASE("Thousands of scenarios come to their end", "[.][nightly]") {
  check_endings(5000, Fit::kModel);
}

TEST_CASE("Hundreds of scenarios come to their end in co-simulation", "[.][nightly]") {
  check_endings(200, Fit::kRtl);
}

}  // namespace
}  // namespace uenic::test
