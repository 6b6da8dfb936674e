#include <fmt/format.h>

#include <catch2/catch.hpp>

#include "app/regress/cases.hpp"
#include "tests/support/files.hpp"

namespace uenic::test {
namespace {

constexpr const char* kPlan = R"(format_version = 1
[[variant]]
name = "narrow"
set = "hw.data_width=256"
[[test]]
name = "random"
command = "stress"
[[test]]
name = "directed"
command = "replay"
files = "*.trace"
[[suite]]
name = "smoke"
[[run]]
suites = "smoke"
tests = ["random", "directed/*"]
variants = ["default", "narrow"]
seeds = 2
events = 1e3
)";

struct PlanFolder : TempDir {
  explicit PlanFolder(const std::string& plan) {
    write_file(*this / "plan.toml", plan);
    write_file(*this / "a.trace", "uenic-trace 1\n# replay with: --until 5\r\n");
    write_file(*this / "a.expected.jsonl", R"({"about": "x", "args": ["--nic", "10.0.0.1"]})");
  }

  [[nodiscard]] std::string cases() const {
    std::string text;
    for (const app::Case& one : cases_of(app::read_test_plan(*this / "plan.toml"), {.seed = 7})) {
      text += one.name + ':';
      for (const std::filesystem::path word : std::span(one.command).subspan(1)) {
        text += ' ' + word.filename().string();
      }
      text += '\n';
    }
    return text;
  }
};

}  // namespace

TEST_CASE("A run is each of its tests on each variant, and random ones with each seed", "[plan]") {
  CHECK(PlanFolder(kPlan).cases() ==
        "random.default.7: stress --events 1000 --seed 7 --out uenic-out\n"
        "random.narrow.7: stress --events 1000 --seed 7 --set hw.data_width=256 --out uenic-out\n"
        "random.default.8: stress --events 1000 --seed 8 --out uenic-out\n"
        "random.narrow.8: stress --events 1000 --seed 8 --set hw.data_width=256 --out uenic-out\n"
        "directed.a.default: replay a.trace --no-report --until 5 --nic 10.0.0.1 "
        "--expect a.expected.jsonl --out uenic-out\n"
        "directed.a.narrow: replay a.trace --no-report --until 5 --nic 10.0.0.1 "
        "--set hw.data_width=256 --out uenic-out\n");
}

TEST_CASE("A plan with a BOM, CRLF and a run given twice has the same jobs", "[plan]") {
  std::string saved = "\xEF\xBB\xBF";
  const std::string plan = kPlan;
  for (const char c : plan + plan.substr(plan.find("[[run]]"))) {
    saved += c == '\n' ? "  \r\n\r\n" : std::string(1, c);
  }
  CHECK(PlanFolder(saved).cases() == PlanFolder(kPlan).cases());
}

TEST_CASE("A mistake in a plan is named with its line", "[plan]") {
  const auto [right, wrong, message] = GENERATE(table<const char*, const char*, const char*>({
      {"format_version = 1", "format_version = 2", ":1: format_version: '2' is later"},
      {"[[suite]]", "[[suit]]", ":12: unknown key 'suit' in a test plan; did you mean suite?"},
      {"=256", "=100", ":4: hw.data_width"},
      {"hw.data_width=256", "nic.mtu=1024", ":4: a variant sets only hw.*"},
      {"*.trace", "*.pcap", ":11: no file matches '*.pcap'"},
      {"\"directed\"", "\"random\"\ncommand = \"stress\"\n[[test]]\nname = \"b\"",
       ":9: the name 'random' is taken"},
      {"[\"random\"", "[\"rando\"", ":16: there is no test 'rando'; did you mean 'random'?"},
      {"\"narrow\"]", "\"wide\"]", ":17: there is no variant 'wide'"},
      {"seeds = 2", "seeds = 0", ":18: seeds"},
      {"1e3", "1e3\n[[feature]]\nname = \"f\"\ncover = \"wrp: *\"", ":22: there is no cover point"},
      {"1e3", "1e3\n[[feature]]\nname = \"f\"", ":21: nothing checks this feature"},
      {"1e3", "1e3\n[[exclude]]\nkind = \"line\"\npoints = \"*\"",
       ":20: this [[exclude]] has no reason"},
  }));
  const PlanFolder folder(kPlan);
  replace_once(folder / "plan.toml", right, wrong);
  CHECK_THROWS_WITH(folder.cases(), Catch::Contains(std::string("plan.toml") + message));
}

}  // namespace uenic::test
