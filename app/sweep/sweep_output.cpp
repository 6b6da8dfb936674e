#include "app/sweep/sweep_output.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/sweep/choice.hpp"
#include "app/synth/synthesis_output.hpp"
#include "testbench/cosim/summary_file.hpp"
#include "testbench/support/counted.hpp"
#include "testbench/support/csv.hpp"
#include "testbench/support/output_file.hpp"

namespace uenic::app {
namespace {

const Estimate* estimate_at(const SweepPoint& point, std::string_view measure) {
  const auto found = point.estimates.find(measure);
  return found != point.estimates.end() ? &found->second : nullptr;
}

std::string interval_text(const Estimate* estimate) {
  if (estimate == nullptr) return "-";
  if (estimate->ci95.value_or(0) == 0) return fmt::to_string(estimate->mean);
  const int decimals = estimate->mean < 100 ? 2 : 1;
  return fmt::format("{0:.{2}f} +-{1:.{2}f}", estimate->mean, estimate->ci95.value_or(0), decimals);
}

/// The columns that say which point a row is.
Table points_table(const Sweep& sweep) {
  Table table{.title = "Points", .columns = {"point"}};
  for (const Axis& axis : sweep.plan.axes) table.columns.push_back(axis.key);
  for (const SweepPoint& point : sweep.grid.points) {
    std::vector<std::string> row = {fmt::to_string(table.rows.size())};
    for (std::size_t at = 0; at < point.choices.size(); ++at) {
      row.push_back(sweep.plan.axes[at].values[point.choices[at]].text);
    }
    table.rows.push_back(std::move(row));
  }
  return table;
}

template <typename CellOf>
void add_column(const Sweep& sweep, std::string title, const CellOf& cell_of, Table& table) {
  table.columns.push_back(std::move(title));
  for (std::size_t at = 0; at < table.rows.size(); ++at) {
    table.rows[at].emplace_back(cell_of(sweep.grid.points[at]));
  }
}

boost::json::object describe_values(const SweepPlan& plan, const SweepPoint& point,
                                    const AxisFilter& filter) {
  boost::json::object values;
  for (std::size_t at = 0; at < plan.axes.size(); ++at) {
    const Axis& axis = plan.axes[at];
    if (filter(axis)) values[axis.key] = axis.values[point.choices[at]].text;
  }
  return values;
}

boost::json::object describe_point(const SweepPlan& plan, const SweepPoint& point) {
  boost::json::object object = {{"values", describe_values(plan, point, is_any_axis)},
                                {"variant", point.variant},
                                {"status", point.failure ? "failed" : "ok"},
                                {"pareto", point.is_on_front}};
  if (point.failure) object["cause"] = *point.failure;
  for (const std::string& measure : plan.measured()) {
    const Estimate* estimate = estimate_at(point, measure);
    object[measure] = estimate != nullptr ? boost::json::value(estimate->mean) : nullptr;
    if (estimate != nullptr && estimate->ci95) object[measure + "_ci95"] = *estimate->ci95;
  }
  return object;
}

boost::json::object describe_pick(const Sweep& sweep, std::size_t pick) {
  boost::json::object object = {
      {"name", sweep.plan.picks[pick].name}, {"point", nullptr}, {"design", nullptr}};
  if (const auto point = picked_point(sweep.plan, sweep.grid.points, pick)) {
    object["point"] = *point;
    object["design"] = describe_values(sweep.plan, sweep.grid.points[*point], is_design_axis);
  }
  return object;
}

}  // namespace

std::string extent_text(const Sweep& sweep) {
  return fmt::format("{} on {}, with {}", testbench::counted(sweep.grid.points.size(), "point"),
                     testbench::counted(sweep.variants.size(), "hardware variant"),
                     testbench::counted(sweep.plan.seeds, "seed"));
}

Table sweep_table(const Sweep& sweep, const std::vector<std::string>& measures) {
  Table table = points_table(sweep);
  if (measures.empty()) return table;
  const auto standing = [](const SweepPoint& point) {
    return point.failure ? "failed" : point.is_on_front ? "yes" : "-";
  };
  add_column(sweep, "pareto", standing, table);
  for (const std::string& measure : measures) {
    const auto cell = [&](const SweepPoint& point) {
      return interval_text(estimate_at(point, measure));
    };
    add_column(sweep, measure, cell, table);
  }
  return table;
}

std::string pick_text(const Sweep& sweep, std::size_t pick) {
  const std::optional<std::size_t> at = picked_point(sweep.plan, sweep.grid.points, pick);
  if (!at) return "no design qualifies";
  const SweepPoint& point = sweep.grid.points[*at];
  const std::string& measure = sweep.plan.picks[pick].objective.measure;
  const std::string design = point_label(sweep.plan, point, is_design_axis);
  return fmt::format("{}, with {} {}", design.empty() ? "the one design" : design, measure,
                     interval_text(estimate_at(point, measure)));
}

std::vector<std::string> failed_points(const Sweep& sweep) {
  std::vector<std::string> lines;
  for (std::size_t at = 0; at < sweep.grid.points.size(); ++at) {
    const SweepPoint& point = sweep.grid.points[at];
    if (!point.failure) continue;
    lines.push_back(fmt::format("point {} ({}) failed: {}", at, point_label(sweep.plan, point),
                                *point.failure));
  }
  return lines;
}

void write_sweep_csv(const Sweep& sweep, const std::filesystem::path& path) {
  Table table = points_table(sweep);
  const auto add = [&](std::string title, const auto& cell_of) {
    add_column(sweep, std::move(title), cell_of, table);
  };
  add("status", [](const SweepPoint& point) { return point.failure ? "failed" : "ok"; });
  add("pareto", [](const SweepPoint& point) { return point.is_on_front ? "true" : "false"; });
  for (const SweepMeasure& measure : kSweepMeasures) {
    if (!sweep.plan.takes(measure.source)) continue;
    add(std::string(measure.key), [&](const SweepPoint& point) {
      const Estimate* estimate = estimate_at(point, measure.key);
      return estimate != nullptr ? fmt::to_string(estimate->mean) : "";
    });
    if (measure.source != SweepMeasure::kRuns) continue;
    add(fmt::format("{}_ci95", measure.key), [&](const SweepPoint& point) {
      const Estimate* estimate = estimate_at(point, measure.key);
      return estimate != nullptr && estimate->ci95 ? fmt::to_string(*estimate->ci95) : "";
    });
  }
  add("cause", [](const SweepPoint& point) { return point.failure.value_or(""); });
  testbench::OutputFile file(path);
  file.write(testbench::csv_line(table.columns));
  for (const std::vector<std::string>& row : table.rows) file.write(testbench::csv_line(row));
  file.commit();
}

boost::json::object describe(const Sweep& sweep) {
  const SweepPlan& plan = sweep.plan;
  boost::json::object object = {{"format_version", 1},
                                {"sweep", plan.name},
                                {"seed", plan.first_seed},
                                {"seeds", plan.seeds},
                                {"failed", failed_points(sweep).size()}};
  if (plan.engine) object["engine"] = testbench::name_of(*plan.engine);
  boost::json::object& fixed = object["set"].emplace_object();
  for (const SweepValue& value : plan.fixed) fixed[value.key] = value.text;
  boost::json::object& notes = object["notes"].emplace_object();
  if (plan.flows.any()) {
    for (const auto& [topic, note] : synthesis_notes(sweep.synth)) notes[topic] = note;
  }
  boost::json::array& picks = object["picks"].emplace_array();
  for (std::size_t at = 0; at < plan.picks.size(); ++at) picks.push_back(describe_pick(sweep, at));
  boost::json::array& points = object["points"].emplace_array();
  for (const SweepPoint& point : sweep.grid.points) points.push_back(describe_point(plan, point));
  boost::json::array& variants = object["variants"].emplace_array();
  for (std::size_t at = 0; at < sweep.variants.size(); ++at) {
    variants.push_back({{"settings", testbench::describe(hardware_texts(sweep.grid.variants[at]))},
                        {"synth", sweep.variants[at].synth},
                        {"bench", sweep.variants[at].bench}});
  }
  return object;
}

}  // namespace uenic::app
