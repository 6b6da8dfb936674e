#pragma once

#include <boost/json/object.hpp>
#include <filesystem>
#include <string>
#include <vector>

namespace uenic::app {

using JsonObjects = std::vector<boost::json::object>;

/// A NAME.expected.jsonl (docs/reference/traces.md).
struct ExpectedEvents {
  std::vector<std::string> arguments;  ///< for `replay`
  JsonObjects events;
};

/// Both throw InputError.
[[nodiscard]] JsonObjects read_json_lines(const std::filesystem::path& path);
[[nodiscard]] ExpectedEvents read_expected_events(const std::filesystem::path& path);

/// How `events` departs from `wanted`; empty if it does not.
[[nodiscard]] std::string first_difference(const JsonObjects& wanted, JsonObjects events);

}  // namespace uenic::app
