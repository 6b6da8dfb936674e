#include "app/cli/print_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

namespace uenic::app {

void print_table(const Table& table) {
  std::vector<std::vector<std::string>> lines = table.rows;
  lines.insert(lines.begin(), table.columns);
  std::vector<std::size_t> widths(table.columns.size());
  for (const std::vector<std::string>& line : lines) {
    for (std::size_t at = 0; at < line.size(); ++at) {
      widths[at] = std::max(widths[at], line[at].size());
    }
  }
  for (const std::vector<std::string>& line : lines) {
    std::cout << fmt::format("  {:<{}}", line[0], widths[0]);
    for (std::size_t at = 1; at < line.size(); ++at) {
      std::cout << fmt::format("  {:>{}}", line[at], widths[at]);
    }
    std::cout << '\n';
  }
}

}  // namespace uenic::app
