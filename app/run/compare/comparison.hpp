#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/run/run.hpp"

// One scenario under each transport and controller.
namespace uenic::app {

struct Contender {
  std::string name;  ///< also of its folder
  ScenarioOptions options;
};

/// `common` is complete but for the scenario, which it names. Throws InputError if any contender
/// cannot run it.
std::vector<Contender> read_contenders(const ScenarioOptions& common,
                                       std::span<const std::string> assignments,
                                       std::optional<std::uint64_t> seed);

/// What is compared, in the order of Standing::figures.
struct Measure {
  std::string_view key;  ///< in compare.csv
  std::string_view label;
  std::string (*read)(const testbench::Scenario& scenario,
                      const RunResult& result);  ///< empty for never
};
extern const std::vector<Measure> kMeasures;

/// How one contender did.
struct Standing {
  std::string name;
  std::vector<std::string> figures;
  std::vector<std::string> conditions;  ///< in the order of conditions(); empty for no limit
  std::vector<std::string> failures;
  std::vector<std::string> warnings;
  double end_us = 0;
  // Only with a report.
  std::vector<Marker> markers;
  std::vector<Point> deepest_queue_kb;
  std::vector<Point> goodput_gbps;
  std::vector<Point> percent_done;
};

/// In a process of its own, with the results of `run` in its folder.
Standing run_contender(const Contender& contender);

}  // namespace uenic::app
