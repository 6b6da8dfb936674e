#include "testbench/replay/summary.hpp"

#include <boost/json.hpp>
#include <utility>

namespace uenic::bench {
namespace {

namespace json = boost::json;

constexpr int kFormatVersion = 1;

/// A member a line, which Boost.JSON has no option for.
void print(std::ostream& out, const json::value& value, const std::string& indent = "") {
  const json::object* object = value.if_object();
  if (object == nullptr || object->empty()) {
    out << value;
    return;
  }
  const char* before = "{\n";
  for (const auto& [key, member] : *object) {
    out << std::exchange(before, ",\n") << indent << "  " << json::string(key) << ": ";
    print(out, member, indent + "  ");
  }
  out << '\n' << indent << '}';
}

/// The RTL's is the least that was seen, and null for a block that no event passed.
json::object latencies(const std::optional<RtlStatistics>& rtl) {
  json::object blocks;
  for (std::size_t id = 0; id < nic::kNumBlocks; ++id) {
    json::value& cycles = blocks[nic::kBlocks[id].name];
    if (!rtl) {
      cycles = nic::kBlocks[id].latency_cycles;
    } else if (rtl->blocks[id].events != 0) {
      cycles = rtl->blocks[id].min_cycles;
    }
  }
  return blocks;
}

json::object describe(const Mismatch& mismatch, const ReplayResult& result) {
  return {{"block", mismatch.block},
          {"field", mismatch.field},
          {"rtl", mismatch.rtl},
          {"model", mismatch.model},
          {"frame", mismatch.frame},
          {"cycle", mismatch.cycle},
          {"time_ns", mismatch.time_ns},
          {"event", mismatch.event},
          {"waveform", result.waveform.filename().string()},
          {"reproduce", result.reproduce}};
}

}  // namespace

void write_summary(const ReplayOptions& options, const ReplayResult& result) {
  const EventCounts& events = result.events;
  json::object summary = {
      {"format_version", kFormatVersion},
      {"engine", name_of(options.engine)},
      {"complete", !result.mismatch && !result.input_error},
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
  };
  if (result.mismatch) summary["mismatch"] = describe(*result.mismatch, result);
  summary["latency_cycles"] = latencies(result.rtl);
  summary["model_latency_cycles"] = latencies(std::nullopt);
  if (result.rtl) summary["clocked_cycles"] = result.rtl->clocked_cycles;

  json::object& counters = summary["counters"].emplace_object();
  for (const auto& [name, value] : result.counters) counters[name] = value;
  if (options.until_ns) summary["until_ns"] = *options.until_ns;
  json::object& settings = summary["settings"].emplace_object();
  for (const SettingText& setting : list_settings(options.settings)) {
    settings[setting.key] = setting.value;
  }

  OutputFile file(options.out / "summary.json");
  print(file.stream(), summary);
  file.write("\n");
  file.commit();
}

}  // namespace uenic::bench
