#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "app/run/compare/comparison.hpp"

// Failures to write throw InputError.
namespace uenic::app {

/// A column for each contender, and a row for each measure and each condition that differs.
Table comparison_table(std::span<const Standing> standings);

/// A row for each contender.
void write_comparison_csv(std::span<const Standing> standings, const std::filesystem::path& path);

/// `warnings` are shown after the standings' failures.
void write_comparison_report(std::span<const Contender> contenders,
                             std::span<const Standing> standings,
                             std::span<const std::string> warnings,
                             const std::filesystem::path& path);

}  // namespace uenic::app
