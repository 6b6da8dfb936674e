#pragma once

#include "app/report/report.hpp"

namespace uenic::app {

/// In aligned columns, on standard output.
void print_table(const Table& table);

}  // namespace uenic::app
