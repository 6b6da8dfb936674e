#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace uenic::testbench {

struct CsvRow {
  std::uint32_t line = 0;
  std::vector<std::string> cells;  ///< trimmed, and without the empty ones at the end
};

/// `text` is from read_source_text(). The rows of a file as a spreadsheet or an editor saves it,
/// but for blank ones and comments. The separator is that of the first line that has a separator
/// and the most of `headings`, which are in lower case. Throws InputError.
[[nodiscard]] std::vector<CsvRow> split_csv(std::string text, std::string_view file_name,
                                            std::initializer_list<std::string_view> headings);

/// Whether a cell has a word such as Total, with which a spreadsheet labels a row of sums.
[[nodiscard]] bool has_label_of_sums(const CsvRow& row);

/// One line. A spreadsheet takes no cell of it for a formula.
[[nodiscard]] std::string csv_line(const std::vector<std::string>& cells);

}  // namespace uenic::testbench
