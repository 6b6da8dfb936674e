#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/diagnose/port_sample.hpp"
#include "testbench/support/csv.hpp"

// Counters as `uenic run` writes them, or as an operator exports them. Faults throw InputError.
namespace uenic::app {

struct CounterSheet {
  /// One or more, ordered by name, so that the order of the rows changes nothing.
  std::vector<PortSample> ports;
  std::vector<std::string> warnings;
};

[[nodiscard]] CounterSheet parse_counters(std::span<const testbench::CsvRow> rows,
                                          std::string_view file_name);

}  // namespace uenic::app
