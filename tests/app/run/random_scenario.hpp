#pragma once

#include <cstdint>
#include <string>

namespace uenic::test {

/// What a scenario must be able to run on. For the RTL it is short, keeps the parameters of the
/// built-in RTL, and has nothing that only the model has.
enum class Fit : std::uint8_t { kModel, kRtl };

struct RandomScenario {
  std::string text;
  bool has_faults = false;      ///< injected ones; any scenario may overflow a queue
  std::uint32_t idle_host = 0;  ///< it has no flow
};

/// A legal scenario, the same for a seed on every machine. Those of odd seeds have faults.
RandomScenario draw_scenario(std::uint64_t seed, Fit fit);

}  // namespace uenic::test
