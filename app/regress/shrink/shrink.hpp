#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "app/replay/replay.hpp"
#include "testbench/stress/stress.hpp"

// Each of these finds a short input that gives a mismatch with the same signature as the whole one,
// writes it into the options' folder, and returns the options that run it; nothing if there is no
// mismatch. They simulate in child processes only. Their effort has a limit that counts cycles, so
// that the result does not depend on the machine.
namespace uenic::app {

inline constexpr const char* kShrunkStimulusName = "shrunk.stim";
inline constexpr const char* kShrunkTraceName = "shrunk.trace";
/// In a text trace, starts the comment that has the options to replay it with.
inline constexpr std::string_view kReplayOptionsComment = "# replay with:";

inline constexpr std::uint64_t kShrinkBudgetCycles = 12'000'000;

std::optional<testbench::StressOptions> shrink(const testbench::StressOptions& options);
std::optional<ReplayOptions> shrink(const ReplayOptions& options);

}  // namespace uenic::app
