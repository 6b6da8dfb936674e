#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/diagnose/port_sample.hpp"

namespace uenic::app {

/// In order of precedence.
enum class FabricVerdict : std::uint8_t {
  kEcnNotConfigured,
  kPauseStorm,
  kLoadImbalance,
  kUndersized,
  kHealthy,
  kInconclusive  ///< counters that could change the verdict are missing
};

struct Evidence {
  FabricVerdict finding;
  std::string text;  ///< safe for a terminal
};

struct Diagnosis {
  FabricVerdict verdict = FabricVerdict::kHealthy;
  std::vector<Evidence> evidence;  ///< for the verdict, then for the others that fit; never empty
};

/// `ports` is not empty.
[[nodiscard]] Diagnosis diagnose(std::span<const PortSample> ports);

/// Whether the verdict's remedy would be the wrong one for a run that was limited by `cause`.
[[nodiscard]] bool misleads(FabricVerdict verdict, std::string_view cause);

[[nodiscard]] std::string_view name_of(FabricVerdict verdict);
[[nodiscard]] std::string_view remedy_for(FabricVerdict verdict);

}  // namespace uenic::app
