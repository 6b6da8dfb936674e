#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "testbench/rtl/input_ports.hpp"

namespace uenic::testbench {

struct RegisterRead {
  std::uint32_t address = 0;
};

/// From now on, each handshake that the testbench controls is held back in this share of the
/// cycles.
struct Stalling {
  std::uint32_t percent = 0;
};

/// From now on, whether the clock stops while the RTL is idle.
struct Gating {
  bool is_on = true;
};

using Action = std::variant<OwnedFrame, model::Send, RegisterWrite, RegisterRead, Stalling, Gating>;

struct TimedAction {
  std::optional<std::uint64_t> cycle;  ///< none at boot, before time starts
  Action action;
};

/// All that goes into the RTL's ports in one run, with no feedback (docs/reference/regress.md).
struct Stimulus {
  std::vector<std::string> settings;  ///< each KEY=VALUE
  std::uint64_t seed = 1;             ///< of the stalls, and of the host's answers
  std::vector<TimedAction> actions;   ///< in order
  std::uint64_t end_cycle = 0;

  template <typename Kind>
  [[nodiscard]] std::size_t count() const {
    return static_cast<std::size_t>(std::ranges::count_if(
        actions, [](const TimedAction& one) { return std::holds_alternative<Kind>(one.action); }));
  }
};

/// Throws InputError for a setting that a run at the RTL's ports would not use.
void require_hardware_setting(const std::string& assignment);

/// Both throw InputError. `about` becomes a comment.
[[nodiscard]] Stimulus read_stimulus(const std::filesystem::path& path);
void write_stimulus(const Stimulus& stimulus, const std::string& about,
                    const std::filesystem::path& path);

}  // namespace uenic::testbench
