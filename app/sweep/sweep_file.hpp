#pragma once

#include <span>
#include <string>

#include "app/sweep/plan.hpp"

namespace uenic::app {

/// `assignments` are those of --set, and override the file. Throws InputError. The keys and values
/// of the scenario are left to make_grid() to check.
[[nodiscard]] SweepPlan read_sweep_file(const std::filesystem::path& path,
                                        std::span<const std::string> assignments);

}  // namespace uenic::app
