#pragma once

#include <vector>

#include "app/cli/arguments.hpp"
#include "app/jobs/executor.hpp"

namespace uenic::app {

/// Adds the options of every command that runs jobs.
std::vector<Option> with_executor_options(std::vector<Option> options);

/// Throws InputError, also if the engine is not installed.
Executor executor_of(const Arguments& arguments);

}  // namespace uenic::app
