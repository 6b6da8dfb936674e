#pragma once

#include <vector>

#include "testbench/cli/arguments.hpp"
#include "testbench/jobs/executor.hpp"

namespace uenic::bench {

/// Adds the options of every command that runs jobs.
std::vector<Option> with_executor_options(std::vector<Option> options);

/// Throws InputError, also if the engine is not installed.
Executor executor_of(const Arguments& arguments);

}  // namespace uenic::bench
