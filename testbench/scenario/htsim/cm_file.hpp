#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "testbench/scenario/scenario.hpp"

namespace uenic::testbench {

/// One of htsim's connection matrices, in which every flow can start.
struct ConnectionMatrix {
  /// An uplink that an aggregation switch lacks.
  struct Failure {
    std::uint32_t agg = 0;
    std::uint32_t uplink = 0;
    std::string place;
  };

  std::uint32_t hosts = 0;
  std::string hosts_place;
  std::vector<Flow> flows;
  std::vector<Failure> failures;
  std::vector<std::string> warnings;
};

/// Without a unit, starts are microseconds, and one of a million or more is refused. Throws
/// InputError.
[[nodiscard]] ConnectionMatrix read_cm_file(const std::filesystem::path& path,
                                            std::optional<sim::Picos> start_unit_ps = {});

}  // namespace uenic::testbench
