#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "testbench/scenario/scenario.hpp"

namespace uenic::app {

/// A limit of the NICs or the switches, in which the transports of a comparison can differ.
struct Condition {
  std::string_view key;  ///< in compare.csv
  std::string_view label;
  std::optional<std::uint64_t> (*read)(const testbench::Scenario& scenario);  ///< none for no limit
};

std::span<const Condition> conditions();

}  // namespace uenic::app
