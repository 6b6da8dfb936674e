#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace uenic::app {

/// Beside the jobs' folders, for the queue and the engine's logs. No job can have this name.
inline constexpr std::string_view kEngineFolder = ".engine";

/// The engine that jobs run on.
struct Executor {
  enum class Kind : std::uint8_t { kParallel, kSlurm };

  Kind kind = Kind::kParallel;
  /// How many run at once. 0 is one a core under GNU parallel, and 32 array tasks under Slurm.
  unsigned width = 0;

  /// From the option's text. Throws InputError.
  [[nodiscard]] static Kind parse_kind(std::string_view name);

  /// Throws InputError if the engine is not installed.
  void check() const;

  /// A shell script that runs NAME/job.sh for each of the `count` lines of the file `queue` in
  /// kEngineFolder, and ends them if it is ended itself. `label` names this queue to the engine.
  [[nodiscard]] std::string script(std::size_t count, std::string_view label) const;
};

}  // namespace uenic::app
