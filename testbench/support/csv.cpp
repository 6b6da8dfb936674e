#include "testbench/support/csv.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/tokenizer.hpp>
#include <sstream>

#include "tlm/config/input_error.hpp"
#include "tlm/config/text.hpp"

namespace uenic::testbench {
namespace {

constexpr std::string_view kSeparators = ",;\t|";

std::vector<std::string> plain_lines(std::string text) {
  constexpr std::pair<const char*, const char*> kPlain[] = {{"\u00A0", " "}, {"\u2212", "-"}};
  for (const auto& [from, to] : kPlain) text = boost::replace_all_copy(text, from, to);
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

/// A spreadsheet's error, such as #REF! or #N/A, is a bad value and must not hide its row.
bool is_comment(std::string_view line) {
  const std::string_view text = trim(line);
  const std::string_view word = text.substr(0, text.find_first_of(kSeparators));
  const bool is_error =
      word == "#N/A" || word == "#NV" ||
      (word.find(' ') == std::string_view::npos && (word.ends_with('!') || word.ends_with('?')));
  return text.starts_with('#') && !is_error;
}

char separator_of(const std::vector<std::string>& lines,
                  std::initializer_list<std::string_view> headings) {
  char best = ',';
  std::size_t most = 0;
  for (const std::string& line : lines) {
    if (most == headings.size()) break;
    if (is_comment(line) || line.starts_with("\"#")) continue;
    const std::string lower = lower_case(line);
    const auto found = static_cast<std::size_t>(std::ranges::count_if(
        headings, [&](std::string_view word) { return lower.find(word) != std::string::npos; }));
    if (found <= most || line.find_first_of(kSeparators) == std::string::npos) continue;
    most = found;
    best = std::ranges::max(kSeparators, {},
                            [&](char separator) { return std::ranges::count(line, separator); });
  }
  return best;
}

bool has_open_quote(std::string_view record) { return std::ranges::count(record, '"') % 2 != 0; }

/// Only a quote at the start of a cell may hold line ends: a stray one would swallow rows.
bool opens_cell(std::string_view line, char separator) {
  const std::size_t quote = line.rfind('"');
  const std::size_t before =
      line.substr(0, quote).find_last_not_of(separator == '\t' ? " " : " \t");
  return before == std::string_view::npos || line[before] == separator;
}

constexpr char kEscape = '\0';  // no text holds one

/// Boost's tokenizer drops every quote that is not escaped, also a doubled one or one in a name.
std::string with_escaped_quotes(const std::string& record, char separator) {
  std::string escaped;
  bool is_quoted = false;
  for (std::size_t at = 0; at < record.size(); ++at) {
    if (record[at] == '"') {
      if (is_quoted && record[at + 1] == '"') {
        escaped += kEscape;
        ++at;
      } else if (is_quoted || opens_cell(std::string_view(record).substr(0, at + 1), separator)) {
        is_quoted = !is_quoted;
      } else {
        escaped += kEscape;
      }
    }
    escaped += record[at];
  }
  return escaped;
}

std::vector<std::string> cells_of(const std::string& record, char separator) {
  using Separator = boost::escaped_list_separator<char>;
  const std::string escaped = with_escaped_quotes(record, separator);
  std::vector<std::string> cells;
  for (const std::string& cell :
       boost::tokenizer<Separator>(escaped, Separator(kEscape, separator, '"'))) {
    if (is_comment(cell)) break;
    cells.emplace_back(trim(cell));
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

}  // namespace

std::vector<CsvRow> split_csv(std::string text, std::string_view file_name,
                              std::initializer_list<std::string_view> headings) {
  if (text.find(kEscape) != std::string::npos) {
    throw InputError(fmt::format("{}: this is not text; save it as CSV in UTF-8", file_name));
  }
  const std::vector<std::string> lines = plain_lines(std::move(text));
  const char separator = separator_of(lines, headings);
  std::vector<CsvRow> rows;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (is_comment(lines[i])) continue;
    const auto number = static_cast<std::uint32_t>(i + 1);
    std::string record = lines[i];
    for (bool is_open = has_open_quote(record); is_open; is_open = !has_open_quote(lines[i])) {
      if (i + 1 == lines.size() || !opens_cell(lines[number - 1], separator)) {
        throw InputError(fmt::format("{}:{}: a quote (\") has no partner; close it or remove it",
                                     file_name, number));
      }
      record += ' ' + lines[++i];
    }
    CsvRow row{number, cells_of(record, separator)};
    if (!row.cells.empty()) rows.push_back(std::move(row));
  }
  return rows;
}

bool has_label_of_sums(const CsvRow& row) {
  return std::ranges::any_of(row.cells, [](const std::string& cell) {
    std::string word = lower_case(cell);
    std::erase_if(word, [](unsigned char c) { return std::isalpha(c) == 0; });
    return word.starts_with("total") || word.ends_with("total") || word == "sum" ||
           word == "average";
  });
}

std::string csv_line(const std::vector<std::string>& cells) {
  std::string line;
  for (std::size_t at = 0; at < cells.size(); ++at) {
    std::string cell = cells[at];
    if (cell.find_first_of("=+-@\t\r") == 0) cell.insert(0, "'");
    if (cell.find_first_of(",;\"\r\n") != std::string::npos) {
      cell = '"' + boost::replace_all_copy(cell, "\"", "\"\"") + '"';
    }
    line += (at == 0 ? "" : ",") + cell;
  }
  return line + '\n';
}

}  // namespace uenic::testbench
