#include <fmt/format.h>

#include <map>

#include "app/regress/regress_files.hpp"
#include "testbench/support/counted.hpp"
#include "testbench/support/shell_quote.hpp"

namespace uenic::app {
namespace {

std::string share(std::size_t part, std::size_t whole) {
  return whole == 0 ? "" : fmt::format("{} of {}", part, whole);
}

Table failure_table(const Regression& regression) {
  Table table{"Failures by signature",
              "The command of a shrunk failure runs in this page's folder.",
              {"signature", "jobs", "shrunk to", "reproduce"}};
  for (const FailureGroup& group : regression.failures) {
    table.rows.push_back(
        {group.signature, std::to_string(group.cases.size()),
         group.shrunk ? testbench::counted(group.shrunk->frames, "frame") : "",
         testbench::shell_line(group.shrunk ? group.shrunk->command
                                            : regression.cases[group.cases.front()].command)});
  }
  return table;
}

Table feature_table(const Regression& regression) {
  Table table{
      "Features",
      "A feature is open if this suite leaves out one of its tests, cover points or properties.",
      {"feature", "status", "jobs passed", "cover points hit", "proofs held"}};
  for (const FeatureScore& feature : regression.features) {
    table.rows.push_back({feature.name, std::string(feature.status),
                          share(feature.passed_runs, feature.runs),
                          share(feature.cover.hit, feature.cover.counted()),
                          share(feature.passed_proofs, feature.proofs)});
  }
  return table;
}

Table variant_table(const Regression& regression) {
  struct Sum {
    std::string settings;
    std::size_t jobs = 0;
    std::size_t passed = 0;
    std::uint64_t compared = 0;
  };
  std::map<std::string, Sum> sums;
  for (const JudgedCase& one : regression.cases) {
    if (!one.test_command) continue;
    Sum& sum = sums[one.variant];
    sum.settings = fmt::to_string(fmt::join(one.settings, " "));
    ++sum.jobs;
    if (!one.passed()) continue;
    ++sum.passed;
    sum.compared += one.compared;
  }
  Table table{"Parameter sets", "", {"variant", "jobs passed", "events compared", "settings"}};
  for (const auto& [name, sum] : sums) {
    table.rows.push_back(
        {name, share(sum.passed, sum.jobs), std::to_string(sum.compared), sum.settings});
  }
  return table;
}

void add_coverage_tables(std::vector<Table>& tables, const Regression& regression) {
  Table groups{"Coverage", "Of the jobs that passed.", {"kind", "group", "hit", "excluded"}};
  Table exclusions{"Exclusions", "summary.json names the points.", {"kind", "points", "reason"}};
  Table holes{"Points not hit", "", {"kind", "place", "point"}};
  for (const CoverKind which : {CoverKind::kFunctional, CoverKind::kLine, CoverKind::kToggle}) {
    const std::string kind(kCoverKindNames[static_cast<std::size_t>(which)]);
    const CoverageScore& score = regression.coverage[static_cast<std::size_t>(which)];
    std::map<std::string, CoverTally> tallies;
    std::map<std::string, std::size_t> reasons;
    for (const CoverPoint& point : score.points) {
      tallies[point.group()].add(point);
      if (!point.excuse.empty()) {
        ++reasons[point.excuse];
      } else if (!point.is_hit) {
        holes.rows.push_back({kind, point.place(), point.name});
      }
    }
    for (const auto& [group, tally] : tallies) {
      groups.rows.push_back({kind, group, tally.text(), std::to_string(tally.excluded)});
    }
    for (const auto& [reason, count] : reasons) {
      exclusions.rows.push_back({kind, std::to_string(count), reason});
    }
    for (const std::string& pattern : score.unused_exclusions) {
      exclusions.rows.push_back({kind, "0", "Not needed in this run: " + pattern});
    }
  }
  tables.insert(tables.end(), {groups, exclusions, holes});
}

Table job_table(const Regression& regression) {
  Table table{"Jobs",
              "Each has a folder under jobs/. Those that did not pass come first.",
              {"job", "status", "events compared", "finding"}};
  for (const bool passed : {false, true}) {
    for (const JudgedCase& one : regression.cases) {
      if (one.passed() != passed) continue;
      table.rows.push_back({one.name, std::string(one.status_name()), std::to_string(one.compared),
                            passed ? one.message : one.signature});
    }
  }
  return table;
}

}  // namespace

Report dashboard_of(const Regression& regression) {
  Report report{
      fmt::format("Suite {}, seed {}", regression.selection.suite, regression.selection.seed)};
  for (const FailureGroup& group : regression.failures) {
    report.alerts.push_back(
        fmt::format("{} (in {} of the jobs)", group.signature, group.cases.size()));
  }
  for (const Goal& goal : regression.goals) {
    if (goal.is_met) continue;
    report.alerts.push_back(
        fmt::format("{}: {}; the goal is {}", goal.name, goal.reached, goal.wanted));
  }
  report.headline = {{"result", regression.passed() ? "passed" : "failed"},
                     {"jobs passed", share(regression.passed_cases(), regression.cases.size())},
                     {"events compared", std::to_string(regression.compared)}};
  for (std::size_t kind = 0; kind < regression.coverage.size(); ++kind) {
    const CoverageScore& score = regression.coverage[kind];
    if (score.points.empty()) continue;
    report.headline.emplace_back(
        fmt::format("{} coverage", kCoverKindNames[kind]),
        fmt::format("{}; {} excluded", score.tally.text(), score.tally.excluded));
  }
  report.tables = {failure_table(regression), feature_table(regression), variant_table(regression)};
  add_coverage_tables(report.tables, regression);
  report.tables.push_back(job_table(regression));
  std::erase_if(report.tables, [](const Table& table) { return table.rows.empty(); });
  return report;
}

}  // namespace uenic::app
