#pragma once

#include <span>

#include "app/report/report.hpp"
#include "tlm/config/settings.hpp"

namespace uenic::app {

inline Table settings_table(std::span<const config::SettingText> settings) {
  Table table{.title = "Settings", .columns = {"key", "value"}};
  for (const config::SettingText& setting : settings)
    table.rows.push_back({setting.key, setting.value});
  return table;
}

}  // namespace uenic::app
