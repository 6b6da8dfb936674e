#pragma once

#include <string>
#include <vector>

#include "app/report/report.hpp"
#include "app/sweep/sweep.hpp"

// A sweep as text, CSV and JSON.
namespace uenic::app {

inline constexpr const char* kSweepCsvName = "sweep.csv";

/// How many points, variants and seeds.
[[nodiscard]] std::string extent_text(const Sweep& sweep);
/// A row for each point. With `measures`, it also says which failed or are on the front.
[[nodiscard]] Table sweep_table(const Sweep& sweep, const std::vector<std::string>& measures);
/// The answer to plan.picks[pick].
[[nodiscard]] std::string pick_text(const Sweep& sweep, std::size_t pick);
/// A line for each, with its cause.
[[nodiscard]] std::vector<std::string> failed_points(const Sweep& sweep);

void write_sweep_csv(const Sweep& sweep, const std::filesystem::path& path);
[[nodiscard]] boost::json::object describe(const Sweep& sweep);

}  // namespace uenic::app
