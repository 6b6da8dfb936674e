#pragma once

#include <span>
#include <string>

#include "app/diagnose/counters_csv.hpp"

namespace uenic::app {

/// What the files say together of each port. Each is CSV, a switch's printed tables, or a folder
/// that holds counters.csv. With `earlier` files, counts are those since. Throws InputError.
[[nodiscard]] CounterSheet read_counters(std::span<const std::string> paths,
                                         std::span<const std::string> earlier = {});

}  // namespace uenic::app
