#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tlm/fabric/topology.hpp"

namespace uenic::testbench {

/// Reads one of htsim's .topo files, and adds to `warnings`. Throws InputError.
[[nodiscard]] fabric::Topology read_topo_file(const std::filesystem::path& path,
                                              std::vector<std::string>& warnings);

}  // namespace uenic::testbench
