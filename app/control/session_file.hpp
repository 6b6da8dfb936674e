#pragma once

#include <filesystem>
#include <fstream>
#include <string>

#include "testbench/scenario/scenario.hpp"

namespace uenic::app {

/// session.toml and its tables. It is complete after every entry, in case the run is killed.
/// Failures throw InputError.
class SessionFile {
 public:
  /// It starts with the entries of the session that the scenario replays. If that is this very
  /// file and its text would change, the original is kept as session-N.toml.
  SessionFile(std::filesystem::path folder, const testbench::Scenario& scenario);

  /// A table is copied into the folder, and `entry` then names the copy.
  void add(testbench::ScheduledCommand& entry);

 private:
  [[nodiscard]] std::string text_of(testbench::ScheduledCommand& entry) const;

  std::filesystem::path folder_;
  std::ofstream stream_;
};

}  // namespace uenic::app
