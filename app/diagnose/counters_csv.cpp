#include "app/diagnose/counters_csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <set>

#include "app/diagnose/counter_columns.hpp"
#include "tlm/config/input_error.hpp"

namespace uenic::app {
namespace {

/// A switch's rate counters and its clock are not read at one instant.
constexpr double kLargestFraction = 1.02;

/// A title's letters and digits, so that "Speed (Gbps)" is speed_gbps.
std::string letters_of(std::string_view title) {
  std::string letters = lower_case(title);
  std::erase_if(letters, [](unsigned char c) { return std::isalnum(c) == 0; });
  return letters;
}

struct Title {
  explicit Title(std::string_view text) : is_percentage(text.find('%') != std::string_view::npos) {
    std::string letters = letters_of(text);
    for (const std::string_view unit : {"percent", "pct"}) {
      if (!letters.ends_with(unit)) continue;
      letters.resize(letters.size() - unit.size());
      is_percentage = true;
    }
    if (letters == "utilisation") letters = "utilization";
    if (letters == "paused" && is_percentage) letters = "pausedfraction";
    for (std::size_t i = 0; i < kCounterColumns.size(); ++i) {
      // "drops %" is not the count.
      const bool fits = !is_percentage || kCounterColumns[i].kind == NumberKind::kFraction;
      if (fits && letters == letters_of(kCounterColumns[i].name)) column = i;
    }
  }

  bool is_percentage;
  std::optional<std::size_t> column;
};

class CounterParser {
 public:
  CounterParser(std::span<const testbench::CsvRow> rows, std::string_view file_name)
      : file_name_(file_name) {
    const std::span<const testbench::CsvRow> body = take_header(rows);
    for (const testbench::CsvRow& row : body) {
      if (is_port(row)) port_rows_.push_back(&row);
    }
    if (port_rows_.empty()) fail(*header_, "no port follows the header; add a row for each");
    find_decimal_mark();
  }

  CounterSheet finish() {
    std::map<std::pair<std::string, std::string>, const testbench::CsvRow*> by_name;
    for (const testbench::CsvRow* row : port_rows_) {
      const auto [earlier, is_new] = by_name.try_emplace(
          {lower_case(cell(*row, kSwitchColumn)), lower_case(cell(*row, kPortColumn))}, row);
      if (is_new) continue;
      fail(*row, fmt::format("port {} of {} is on line {} too; give each port one row, with its "
                             "counts over one period",
                             in_quotes(cell(*row, kPortColumn)),
                             in_quotes(cell(*row, kSwitchColumn)), earlier->second->line));
    }
    for (const auto& [name, row] : by_name) sheet_.ports.push_back(sample_of(*row));
    return std::move(sheet_);
  }

 private:
  [[noreturn]] void fail(const testbench::CsvRow& row, std::string_view message) const {
    throw InputError(fmt::format("{}:{}: {}", file_name_, row.line, message));
  }

  [[nodiscard]] std::string_view cell(const testbench::CsvRow& row, std::size_t column) const {
    if (column == kSwitchColumn && !places_[column]) return kUnnamedSwitch;
    const std::size_t place = places_[column].value_or(row.cells.size());
    return place < row.cells.size() ? std::string_view(row.cells[place]) : "";
  }

  /// The header is the early row with the most known titles. Returns the rows below it.
  std::span<const testbench::CsvRow> take_header(std::span<const testbench::CsvRow> rows) {
    constexpr std::size_t kRowsSearched = 100;
    const auto known_titles = [](const testbench::CsvRow& row) {
      return std::ranges::count_if(row.cells,
                                   [](const auto& text) { return Title(text).column.has_value(); });
    };
    const auto early = rows.first(std::min(rows.size(), kRowsSearched));
    const auto header = std::ranges::max_element(early, {}, known_titles);
    const bool has_header = header != early.end() && known_titles(*header) != 0;
    if (has_header) place_columns(*header);

    std::vector<std::string_view> missing;
    for (std::size_t i = 0; i < places_.size(); ++i) {
      if (!places_[i]) missing.push_back(kCounterColumns[i].name);
    }
    if (!has_header) {
      throw InputError(fmt::format("{}: there is no header; add a row that names the columns {}",
                                   file_name_, fmt::join(missing, ", ")));
    }
    if (!places_[kPortColumn]) fail(*header, "the header has no column port; rename or add it");
    // A title that was meant for a counter would otherwise go unnoticed.
    if (!missing.empty() && !unknown_titles_.empty()) {
      sheet_.warnings.push_back(fmt::format(
          "{}:{}: the header has no {}, and its {} was not read", file_name_, header->line,
          fmt::join(missing, " and no "), fmt::join(unknown_titles_, " and ")));
    }
    return rows.subspan(static_cast<std::size_t>(header - early.begin()) + 1);
  }

  void place_columns(const testbench::CsvRow& header) {
    header_ = &header;
    for (std::size_t place = 0; place < header.cells.size(); ++place) {
      const Title title(header.cells[place]);
      if (!title.column && !header.cells[place].empty())
        unknown_titles_.push_back(in_quotes(header.cells[place]));
      if (!title.column) continue;
      if (places_[*title.column]) {
        fail(header, fmt::format("the column {} is there twice; remove one",
                                 kCounterColumns[*title.column].name));
      }
      places_[*title.column] = place;
      is_percentage_[*title.column] = title.is_percentage;
    }
  }

  /// Not a repeated header, a sum or a remark.
  bool is_port(const testbench::CsvRow& row) {
    if (row.cells == header_->cells) return false;
    const auto filled = std::ranges::count_if(row.cells, [](auto& text) { return !text.empty(); });
    const bool is_unnamed = cell(row, kSwitchColumn).empty() || cell(row, kPortColumn).empty();
    if (is_unnamed && testbench::has_label_of_sums(row)) return false;
    if (filled == 1) {
      constexpr std::size_t kMaxRemarks = 10;
      if (sheet_.warnings.size() == kMaxRemarks) {
        fail(row, "many rows have one cell only; separate their cells as in the header");
      }
      sheet_.warnings.push_back(fmt::format("{}:{}: {} is no port's row, and was left out",
                                            file_name_, row.line, in_quotes(row.cells.back())));
      return false;
    }
    if (row.cells.size() > header_->cells.size()) {
      fail(row, fmt::format("the row has {} cells and the header {}; give each column a title, "
                            "and put quotes around a number that has a comma",
                            row.cells.size(), header_->cells.size()));
    }
    if (is_unnamed) fail(row, "the row names no switch or no port; fill in both, or remove it");
    return true;
  }

  void find_decimal_mark() {
    std::set<char> marks;
    for (const testbench::CsvRow* row : port_rows_) {
      for (std::size_t i = kFirstNumberColumn; i < kCounterColumns.size(); ++i) {
        const SheetNumber number(cell(*row, i), kCounterColumns[i].kind);
        if (const auto mark = number.decimal_mark()) marks.insert(*mark);
      }
    }
    if (marks.size() == 1) decimal_mark_ = *marks.begin();
  }

  [[nodiscard]] double number_of(std::string_view text, std::size_t column) const {
    const NumberKind kind = kCounterColumns[column].kind;
    const SheetNumber number(text, kind);
    const double value = number.value(decimal_mark_);
    if (kind != NumberKind::kFraction) return value;
    const double fraction = number.is_percentage() || is_percentage_[column] ? value / 100 : value;
    if (fraction > kLargestFraction) {
      throw InputError(
          "is out of range; use 0 to 1, or 0 to 100 with % in the column's title or in each cell");
    }
    return std::min(fraction, 1.0);
  }

  [[nodiscard]] PortSample sample_of(const testbench::CsvRow& row) const {
    PortSample port{std::string(cell(row, kSwitchColumn)), std::string(cell(row, kPortColumn)),
                    std::string(cell(row, kPeerColumn))};
    const std::string peer = lower_case(port.peer);
    if (peer == "-" || peer == "--" || peer == "n/a" || peer == "none") port.peer.clear();
    port.missing[kPeerColumn] = !places_[kPeerColumn];
    for (std::size_t i = kFirstNumberColumn; i < kCounterColumns.size(); ++i) {
      const std::string text = lower_case(cell(row, i));
      port.missing[i] = text.empty() || text == "n/a" || text == "-" || text == "--";
      if (port.missing[i]) continue;
      try {
        port.*kCounterColumns[i].number = number_of(cell(row, i), i);
      } catch (const InputError& error) {
        fail(row, fmt::format("{}: {} {}", kCounterColumns[i].name, in_quotes(cell(row, i)),
                              error.what()));
      }
    }
    return port;
  }

  std::string_view file_name_;
  const testbench::CsvRow* header_ = nullptr;
  std::array<std::optional<std::size_t>, kCounterColumns.size()> places_{};
  std::array<bool, kCounterColumns.size()> is_percentage_{};
  std::vector<const testbench::CsvRow*> port_rows_;
  std::vector<std::string> unknown_titles_;
  std::optional<char> decimal_mark_;
  CounterSheet sheet_;
};

}  // namespace

CounterSheet parse_counters(std::span<const testbench::CsvRow> rows, std::string_view file_name) {
  return CounterParser(rows, file_name).finish();
}

}  // namespace uenic::app
