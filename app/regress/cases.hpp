#pragma once

#include <chrono>

#include "app/regress/plan.hpp"

namespace uenic::app {

/// What to take from a plan.
struct Selection {
  std::string suite = "smoke";
  std::uint64_t seed = 1;
  std::filesystem::path rtl;  ///< absolute; empty for the project's own
  std::vector<std::filesystem::path> captures;
};

/// One run of a test, or one proof.
struct Case {
  std::string name;
  std::string test;  ///< or the property
  std::string variant;
  std::optional<TestCommand> test_command;  ///< none for a proof
  /// Works in any folder, and leaves its results in kCaseResults there.
  std::vector<std::string> command;
  std::vector<std::string> settings;  ///< of the variant
  bool counts_rtl_coverage = false;
  bool is_partial_proof = false;
  std::chrono::seconds time_limit{3600};
};

inline constexpr const char* kCaseResults = "uenic-out";

/// In the plan's order. Throws InputError.
[[nodiscard]] std::vector<Case> cases_of(const TestPlan& plan, const Selection& selection);

/// Those of its `# replay with:` comment.
[[nodiscard]] std::vector<std::string> options_in_trace(const std::filesystem::path& trace);

}  // namespace uenic::app
