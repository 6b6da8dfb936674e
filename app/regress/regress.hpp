#pragma once

#include <array>

#include "app/jobs/executor.hpp"
#include "app/regress/coverage_score.hpp"
#include "app/regress/verdict.hpp"

namespace uenic::app {

struct JudgedCase : Case, CaseVerdict {};

/// The cases that failed with one signature.
struct FailureGroup {
  std::string signature;
  std::vector<std::size_t> cases;  ///< the one that is quickest to debug comes first

  struct Shrunk {
    std::filesystem::path file;  ///< from the results' folder
    std::size_t frames = 0;
    std::vector<std::string> command;  ///< to be run in the results' folder
  };
  std::optional<Shrunk> shrunk;
};

struct FeatureScore {
  std::string name;
  std::size_t runs = 0;
  std::size_t passed_runs = 0;
  std::size_t proofs = 0;
  std::size_t passed_proofs = 0;
  CoverTally cover;

  /// "failed"; "open" if a test, a cover point or a property is left out; else "passed".
  std::string_view status;
};

struct Goal {
  std::string name;
  std::string wanted;
  std::string reached;
  bool is_met = false;
};

struct Regression {
  Selection selection;
  std::vector<JudgedCase> cases;
  std::uint64_t compared = 0;
  std::vector<FailureGroup> failures;
  std::array<CoverageScore, 3> coverage;  ///< by CoverKind; of the cases that passed
  std::vector<FeatureScore> features;
  std::vector<Goal> goals;

  [[nodiscard]] std::size_t passed_cases() const;
  [[nodiscard]] bool passed() const;
};

/// Runs the jobs, shrinks the failures and writes the results, all in `out`. Throws InputError.
[[nodiscard]] Regression regress(const TestPlan& plan, const Selection& selection,
                                 const Executor& executor, const std::filesystem::path& out);

}  // namespace uenic::app
