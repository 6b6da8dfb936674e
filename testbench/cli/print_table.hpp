#pragma once

#include "testbench/report/report.hpp"

namespace uenic::bench {

/// In aligned columns, on standard output.
void print_table(const Table& table);

}  // namespace uenic::bench
