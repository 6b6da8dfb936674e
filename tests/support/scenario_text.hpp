#pragma once

#include <optional>
#include <string>
#include <vector>

#include "testbench/scenario/scenario.hpp"
#include "tests/support/files.hpp"

namespace uenic::test {

/// Lines 1 and 2 of a scenario, and four more with a flow of three packets.
inline const std::string kFourHosts = "format_version = 1\ntopology.hosts = 4\n";
inline const std::string kOneFlow = "[[flow]]\nsrc = 1\ndst = 0\nsize = 10000\n";

/// Reads `text` as the file s.toml.
inline testbench::Scenario read_text(const std::string& text,
                                     const std::vector<std::string>& assignments = {},
                                     std::optional<std::uint64_t> seed = {}) {
  const TempDir dir;
  write_file(dir / "s.toml", text);
  return testbench::read_scenario(dir / "s.toml", assignments, seed);
}

}  // namespace uenic::test
