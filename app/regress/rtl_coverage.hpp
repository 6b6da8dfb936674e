#pragma once

#include <map>
#include <string>
#include <string_view>
#include <unordered_map>

#include "app/regress/coverage_score.hpp"
#include "testbench/rtl/rtl_sources.hpp"

namespace uenic::app {

/// Merges Verilator's coverage files over runs, parameters and a module's instances.
class RtlCoverage {
 public:
  explicit RtlCoverage(const testbench::RtlSources& sources);

  /// Throws InputError if the file is not Verilator's.
  void add(const std::filesystem::path& file);
  /// A line is named "MODULE: its text (arm)", and a toggle "MODULE: signal[bit]".
  [[nodiscard]] std::vector<CoverPoint> points(CoverKind kind) const;

 private:
  struct Known {
    CoverKind kind;
    CoverPoint point;
  };

  [[nodiscard]] Known describe(std::string_view key) const;

  std::map<std::string, std::vector<std::string>, std::less<>> lines_;  // by file
  std::unordered_map<std::string, Known> points_;  // by Verilator's key, without the instance
};

}  // namespace uenic::app
