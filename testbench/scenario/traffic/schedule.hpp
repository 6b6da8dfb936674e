#pragma once

#include "testbench/scenario/document.hpp"
#include "testbench/scenario/scenario.hpp"

namespace uenic::testbench {

/// Adds the [[ethtool]] entries of the scenario's own file, which is at `path`.
void read_schedule(const Document& document, const std::filesystem::path& path, Scenario& scenario);

/// The same from a file that may have nothing else.
void read_session(const Document& document, const std::filesystem::path& path, Scenario& scenario);

}  // namespace uenic::testbench
