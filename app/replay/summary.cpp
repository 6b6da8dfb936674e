#include "app/replay/summary.hpp"

#include "app/report/settings_table.hpp"
#include "testbench/cosim/summary_file.hpp"
#include "testbench/support/result_folder.hpp"

namespace uenic::app {
namespace {

namespace json = boost::json;

constexpr int kFormatVersion = 1;

/// The RTL's is the least that was seen, and null for a block that no event passed.
json::object latencies(const std::optional<testbench::RtlStatistics>& rtl) {
  json::object blocks;
  for (std::size_t id = 0; id < model::kNumBlocks; ++id) {
    json::value& cycles = blocks[model::kBlocks[id].name];
    if (!rtl) {
      cycles = model::kBlocks[id].latency_cycles;
    } else if (rtl->blocks[id].events != 0) {
      cycles = rtl->blocks[id].min_cycles;
    }
  }
  return blocks;
}

}  // namespace

void write_summary(const ReplayOptions& options, const ReplayResult& result) {
  const testbench::EventCounts& events = result.events;
  json::object summary = {
      {"format_version", kFormatVersion},
      {"engine", testbench::name_of(options.engine)},
      {"complete", !result.mismatch && !result.input_error && !result.firmware_fault},
      {"firmware", options.firmware.name},
      {"nic", result.nic.to_string()},
      {"frames", result.frames},
      {"compared", result.compared},
      {"mismatches", result.mismatch ? 1 : 0},
      {"connections", events.connections},
      {"packets", events.packets},
      {"acks", events.acks},
      {"nacks", events.nacks},
      {"retransmits", events.retransmits},
      {"errors", events.errors},
      {"ignored", events.ignored},
      {"outstanding", events.outstanding},
      {"requests", result.answers.requests},
      {"acks_sent", result.answers.acks},
      {"nacks_sent", result.answers.nacks},
  };
  if (result.firmware_fault) summary["firmware_fault"] = *result.firmware_fault;
  if (result.mismatch) summary["mismatch"] = testbench::describe(*result.mismatch, result);
  summary["latency_cycles"] = latencies(result.rtl);
  summary["model_latency_cycles"] = latencies(std::nullopt);
  if (result.rtl) summary["clocked_cycles"] = result.rtl->clocked_cycles;

  json::object& counters = summary["counters"].emplace_object();
  for (const auto& [name, value] : result.counters) counters[name] = value;
  if (options.until_ns) summary["until_ns"] = *options.until_ns;
  summary["settings"] = testbench::describe(config::list_settings(options.settings));
  testbench::write_summary_file(options.out, summary);
}

void write_replay_report(const ReplayOptions& options, const ReplayResult& result,
                         const ReplayPlots& plots) {
  const testbench::EventCounts& events = result.events;
  Report report{.title = "uenic replay " + options.capture,
                .alerts = result.warnings,
                .headline = {{"NIC", result.nic.to_string()},
                             {"engine", std::string(testbench::name_of(options.engine))},
                             {"frames", std::to_string(result.frames)},
                             {"packets sent", std::to_string(events.packets)},
                             {"ACKs received", std::to_string(events.acks)},
                             {"retransmits", std::to_string(events.retransmits)},
                             {"errors", std::to_string(events.errors)},
                             {"requests received", std::to_string(result.answers.requests)},
                             {"events compared", std::to_string(result.compared)}},
                .duration_us = static_cast<double>(result.end_ns) / 1000,
                .panels = plots.panels(result.end_ns),
                .tables = {{.title = "Counters", .columns = {"register", "value"}},
                           settings_table(config::list_settings(options.settings))}};
  for (const auto& [name, value] : result.counters) {
    report.tables.front().rows.push_back({name, std::to_string(value)});
  }
  for (const auto& cause : {result.input_error, result.firmware_fault}) {
    if (cause) report.alerts.insert(report.alerts.begin(), *cause);
  }
  if (result.mismatch) {
    report.alerts.insert(report.alerts.begin(),
                         std::string("mismatch in ") + result.mismatch->what());
  }
  write_report(report, options.out / testbench::kReportName);
}

}  // namespace uenic::app
