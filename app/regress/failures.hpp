#pragma once

#include "app/regress/case_jobs.hpp"
#include "app/regress/regress.hpp"

namespace uenic::app {

/// In the order of each signature's first case.
[[nodiscard]] std::vector<FailureGroup> group_failures(std::span<const JudgedCase> cases);

/// Shrinks one mismatch of each of the first groups into `out`/shrunk. Throws InputError.
void shrink_failures(Regression& regression, CaseJobs& maker, const Executor& executor,
                     const std::filesystem::path& out);

}  // namespace uenic::app
