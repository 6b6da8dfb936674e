#include "app/diagnose/counter_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "app/diagnose/counter_columns.hpp"
#include "app/diagnose/switch_tables.hpp"
#include "testbench/support/source_text.hpp"
#include "tlm/config/input_error.hpp"

namespace uenic::app {
namespace {

constexpr testbench::SourceKind kCountersSource{"a file of port counters",
                                                "give a header and a row for each port",
                                                "export one period, with a row for each port"};

using PortsByName = std::map<std::pair<std::string, std::string>, PortSample>;

std::string port_text(const PortSample& port) {
  return fmt::format("port {} of {}", in_quotes(port.port), in_quotes(port.switch_name));
}

void merge_into(PortsByName& ports, const std::vector<PortSample>& more, std::string_view source) {
  for (const PortSample& port : more) {
    const auto [entry, is_new] =
        ports.try_emplace({lower_case(port.switch_name), lower_case(port.port)}, port);
    if (is_new) continue;
    PortSample& known = entry->second;
    for (std::size_t column = kPeerColumn; column < kNumColumns; ++column) {
      if (port.missing[column]) continue;
      const auto number = kCounterColumns[column].number;
      const bool differs =
          number == nullptr ? known.peer != port.peer : known.*number != port.*number;
      if (!known.missing[column] && differs) {
        throw InputError(fmt::format(
            "{}: another file has a different {} for {}; give an earlier snapshot with --since",
            source, kCounterColumns[column].name, port_text(port)));
      }
      known.missing.reset(column);
      if (number == nullptr) {
        known.peer = port.peer;
      } else {
        known.*number = port.*number;
      }
    }
  }
}

PortsByName read_snapshot(std::span<const std::string> paths, std::vector<std::string>& warnings) {
  PortsByName ports;
  SwitchTables tables;
  for (std::filesystem::path path : paths) {
    if (std::error_code absent; is_directory(path, absent)) path /= "counters.csv";
    const std::string name = path.string();
    const std::string text = testbench::read_source_text(path, kCountersSource);
    if (SwitchTables::are_in(text)) {
      tables.read(text, name);
      continue;
    }
    const CounterSheet sheet = parse_counters(
        testbench::split_csv(text, name,
                             {"switch", "port", "peer", "speed", "drops", "marks", "pause"}),
        name);
    warnings.insert(warnings.end(), sheet.warnings.begin(), sheet.warnings.end());
    merge_into(ports, sheet.ports, name);
  }
  merge_into(ports, tables.ports(), "the printed tables");
  return ports;
}

void subtract(PortSample& port, const PortSample* before) {
  for (std::size_t column = kFirstNumberColumn; column < kNumColumns; ++column) {
    const CounterColumn& counter = kCounterColumns[column];
    if (!counter.accumulates || port.missing[column]) continue;
    double& count = port.*counter.number;
    port.missing[column] = before == nullptr || before->missing[column];
    count = before == nullptr || before->missing[column] ? 0 : count - before->*counter.number;
    if (count >= 0) continue;
    throw InputError(
        fmt::format("--since: {} of {} has fallen, so the snapshots are the wrong way "
                    "round or were cleared in between; swap them, or take two new ones",
                    counter.name, port_text(port)));
  }
}

}  // namespace

CounterSheet read_counters(std::span<const std::string> paths,
                           std::span<const std::string> earlier) {
  CounterSheet sheet;
  const PortsByName before = read_snapshot(earlier, sheet.warnings);
  bool has_pair = earlier.empty();
  for (auto& [name, port] : read_snapshot(paths, sheet.warnings)) {
    const auto found = before.find(name);
    has_pair |= found != before.end();
    if (!earlier.empty()) subtract(port, found == before.end() ? nullptr : &found->second);
    sheet.ports.push_back(std::move(port));
  }
  if (sheet.ports.empty())
    throw InputError(
        fmt::format("{}: every port is down; give those that carry traffic", paths.front()));
  if (!has_pair) {
    throw InputError(
        "--since: the two snapshots have no port in common; take both of the same switches");
  }
  const auto has_count = [](const PortSample& port) {
    return port.tx_packets + port.drops + port.pause_sent + port.pause_received > 0;
  };
  if (!earlier.empty() && std::ranges::none_of(sheet.ports, has_count)) {
    throw InputError(
        "--since: nothing was counted between the snapshots; take them further apart, while "
        "traffic flows");
  }
  return sheet;
}

}  // namespace uenic::app
