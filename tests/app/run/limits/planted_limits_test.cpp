#include <fmt/format.h>

#include <boost/json.hpp>
#include <catch2/catch.hpp>
#include <regex>
#include <sstream>

#include "tests/support/scenario_run.hpp"

namespace uenic::test {
namespace {

struct Planted {
  std::string cause;
  std::string title;
  std::string text = "format_version = 1\n";
};

std::vector<Planted> read_planted() {
  std::vector<Planted> all;
  std::istringstream in(read_file(source_path("tests/app/run/limits/planted_limits.txt")));
  for (std::string line; std::getline(in, line);) {
    if (line.starts_with("== ")) {
      all.push_back({line.substr(3, line.find(':') - 3), line});
    } else if (!all.empty()) {
      all.back().text += line + '\n';
    }
  }
  return all;
}

/// The first group of each match.
Words matches_of(const std::string& text, const char* pattern) {
  const std::regex expression(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), expression, 1), {}};
}

boost::json::value summary_of(const std::string& scenario, const Words& assignments = {}) {
  const ScenarioRun run(ScenarioFile(scenario).path,
                        set(assignments + Words{"check.payload=false"}) + Words{"--no-report"});
  INFO(run.err);
  REQUIRE(run.status <= 1);
  return boost::json::parse(read_file(run.folder() / "summary.json"));
}

/// As a reader would: gives each KEY=VALUE to --set, and removes each [[table]] that is named.
boost::json::value summary_after(const std::string& remedy, std::string scenario) {
  for (const std::string& table : matches_of(remedy, R"(\[\[(\w+)\]\])")) {
    const std::regex line(fmt::format("\n{} = .*", table));
    std::regex_replace(scenario, line, "").swap(scenario);
  }
  return summary_of(scenario, matches_of(remedy, R"(([a-z_.]+=[^ ,]*[^ ,.]))"));
}

bool is_all_ok(const boost::json::value& summary) {
  return summary.at("flows_ok") == summary.at("flows");
}

double makespan_us(const boost::json::value& summary) {
  return summary.at("makespan_us").to_number<double>();
}

TEST_CASE("A planted limit is named first, and its remedy makes the run faster", "[limits]") {
  const std::vector<Planted> all = read_planted();
  REQUIRE(all.size() >= 40);
  Words misnamed;
  for (const auto& [cause, title, text] : all) {
    const boost::json::value before = summary_of(text);
    const boost::json::value& limit = before.at("limited_by").at(0);
    CAPTURE(title, limit);
    CHECK((is_all_ok(before) || limit.at("cause") != "none"));
    if (limit.at("cause").as_string() != cause) {
      misnamed.push_back(title + serialize(limit));
      continue;
    }
    const boost::json::value after = summary_after(limit.at("remedy").as_string().c_str(), text);
    CHECK(is_all_ok(after));
    if (!is_all_ok(before)) continue;
    // Where arrivals set the pace, only the flows themselves can get much shorter.
    CHECK(makespan_us(after) < makespan_us(before));
    CHECK((makespan_us(after) < 0.97 * makespan_us(before) ||
           after.at("max_fct_us").to_number<double>() <
               0.9 * before.at("max_fct_us").to_number<double>()));
  }
  CAPTURE(misnamed);
  CHECK(20 * misnamed.size() <= all.size());
}

}  // namespace
}  // namespace uenic::test
