#include "app/diagnose/switch_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <sstream>

#include "app/diagnose/counter_columns.hpp"
#include "tlm/config/input_error.hpp"

namespace uenic::app {
namespace {

/// Two spaces or a tab part the cells, as one space may be inside one.
std::vector<std::string> printed_cells(std::string_view line) {
  std::vector<std::string> cells;
  for (line = trim(line); !line.empty();) {
    const std::size_t end = std::min({line.find("  "), line.find('\t'), line.size()});
    cells.emplace_back(trim(line.substr(0, end)));
    line = trim(line.substr(end));
  }
  return cells;
}

bool is_rule(std::string_view line) {
  line = trim(line);
  return line.starts_with("---") && line.find_first_not_of("- \t") == std::string_view::npos &&
         printed_cells(line).size() > 1;
}

/// Without a terminal's colour codes.
std::vector<std::string> printed_lines(std::string_view text) {
  std::vector<std::string> lines;
  std::istringstream stream{std::string(text)};
  for (std::string line; std::getline(stream, line);) {
    for (std::size_t at = 0; (at = line.find("\x1B[", at)) != std::string::npos;) {
      const std::size_t last = line.find_first_not_of("0123456789;?", at + 2);
      line.erase(at, last == std::string::npos ? last : last + 1 - at);
    }
    lines.push_back(line);
  }
  return lines;
}

/// Of a line such as `admin@leaf1:~$ show pfc counters` or `leaf1# show pfc counters`.
std::optional<std::string> name_in_prompt(const std::string& line) {
  const std::size_t at = line.find('@');
  const std::size_t colon = line.find(':', at);
  if (colon != std::string::npos && line.find_first_of("$#", colon) != std::string::npos) {
    return line.substr(at + 1, colon - at - 1);
  }
  const std::size_t end = line.find_first_of("#> \t,;");
  if (end == 0 || end == std::string::npos || (line[end] != '#' && line[end] != '>')) return {};
  return line.substr(0, end);
}

/// `first` is the table's first title. Both are in lower case.
std::optional<Column> column_titled(std::string_view first, std::string_view title) {
  if (number_after("pfc", title)) {
    if (first == "port rx") return kPauseReceivedColumn;
    if (first == "port tx") return kPauseSentColumn;
  }
  if (title == "tx_ok" || title == "counter/pkts") return kPacketsColumn;
  if (title == "tx_util") return kUtilizationColumn;
  if (title == "tx_drp" || title == "drop/pkts") return kDropsColumn;
  if (title == "trim" || title == "trim/pkts") return kTrimsColumn;
  if (title == "ecnmarked/pkts") return kMarksColumn;
  if (number_after("uc", title)) return kQueueColumn;
  return std::nullopt;
}

}  // namespace

bool SwitchTables::are_in(std::string_view text) {
  const std::vector<std::string> lines = printed_lines(text);
  return std::ranges::adjacent_find(lines, [](const std::string& titles, const std::string& rule) {
           return is_rule(rule) && printed_cells(titles).size() > 1;
         }) != lines.end();
}

void SwitchTables::read(std::string_view text, std::string_view file_name) {
  const std::vector<std::string> lines = printed_lines(text);
  const std::size_t rows_before = rows_.size();
  std::string switch_name(kUnnamedSwitch);
  Cells titles;
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const Cells cells = printed_cells(lines[at]);
    if (const auto name = name_in_prompt(lines[at])) {
      switch_name = *name;
      titles.clear();
    } else if (at + 1 < lines.size() && is_rule(lines[at + 1])) {
      titles = printed_cells(lower_case(lines[at++]));
    } else if (cells.size() > 1 && !titles.empty() && cells[0].find(' ') == std::string::npos) {
      try {
        read_row(switch_name, titles, cells);
      } catch (const InputError& error) {
        throw InputError(fmt::format("{}:{}: {}", file_name, at + 1, error.what()));
      }
    }
  }
  if (rows_.size() != rows_before) return;
  throw InputError(fmt::format(
      "{}: no table has counters that are known; give those of docs/guides/diagnose.md, or CSV",
      file_name));
}

void SwitchTables::read_row(const std::string& switch_name, const Cells& titles,
                            const Cells& cells) {
  const auto is_known = [&](const std::string& title) {
    return column_titled(titles[0], title).has_value();
  };
  if (std::ranges::none_of(titles, is_known)) return;
  if (cells.size() != titles.size()) {
    throw InputError(
        fmt::format("the row has {} cells and its table {}; copy the table whole, "
                    "with two spaces or more between cells",
                    cells.size(), titles.size()));
  }
  const PortName port{switch_name, cells[0]};
  const std::string table = fmt::format("{}", fmt::join(titles, ","));
  if (!rows_.emplace(port, table, titles[1] == "txq" || titles[1] == "voq" ? cells[1] : "")
           .second) {
    throw InputError(fmt::format(
        "{} has been in such a table already; give an earlier snapshot with --since, and start "
        "each switch's tables with its prompt",
        in_quotes(cells[0])));
  }
  if (titles[1] == "state" && (cells[1] == "D" || cells[1] == "X")) down_.insert(port);
  auto& sums = sums_[port];
  for (std::size_t at = 1; at < titles.size(); ++at) {
    const bool is_ingress = titles[at] == "rx_drp";
    const std::optional<Column> column =
        is_ingress ? kDropsColumn : column_titled(titles[0], titles[at]);
    if (!column || lower_case(cells[at]) == "n/a") continue;
    try {
      const SheetNumber number(cells[at], kCounterColumns[*column].kind);
      const double value =
          number.is_percentage() ? std::min(number.value('.') / 100, 1.0) : number.value('.');
      double& sum = is_ingress ? ingress_drops_[port] : sums[*column][table];
      sum = *column == kQueueColumn ? std::max(sum, value) : sum + value;
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {} {}", titles[at], in_quotes(cells[at]), error.what()));
    }
  }
}

std::vector<PortSample> SwitchTables::ports() const {
  std::vector<PortSample> ports;
  for (const auto& [name, columns] : sums_) {
    if (down_.contains(name)) continue;
    PortSample& port = ports.emplace_back(PortSample{name.first, name.second});
    port.missing.set().reset(kSwitchColumn).reset(kPortColumn);
    for (const auto& [column, by_table] : columns) {
      port.missing.reset(column);
      double& value = port.*kCounterColumns[column].number;
      for (const auto& [table, sum] : by_table) value = std::max(value, sum);
    }
    // A lossless class drops where it comes in. A port that never paused dropped for other reasons,
    // such as a filter.
    const auto ingress = ingress_drops_.find(name);
    if (ingress != ingress_drops_.end() &&
        (port.missing[kPauseSentColumn] || port.pause_sent > 0)) {
      port.drops += ingress->second;
    }
  }
  return ports;
}

}  // namespace uenic::app
