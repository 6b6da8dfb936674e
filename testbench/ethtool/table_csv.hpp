#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "firmware/rate_table.h"

// The rate table as a CSV file, which docs/guides/tuning.md describes.
namespace uenic::testbench {

/// Both throw InputError, with file and line.
[[nodiscard]] uenic_rate_table parse_table_csv(std::string text, std::string_view file_name);
[[nodiscard]] uenic_rate_table read_table_csv(const std::filesystem::path& path);

/// It parses to the same words.
[[nodiscard]] std::string format_table_csv(const uenic_rate_table& table);

}  // namespace uenic::testbench
