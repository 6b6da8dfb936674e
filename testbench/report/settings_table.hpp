#pragma once

#include <span>

#include "testbench/config/settings.hpp"
#include "testbench/report/report.hpp"

namespace uenic::bench {

inline Table settings_table(std::span<const SettingText> settings) {
  Table table{.title = "Settings", .columns = {"key", "value"}};
  for (const SettingText& setting : settings) table.rows.push_back({setting.key, setting.value});
  return table;
}

}  // namespace uenic::bench
