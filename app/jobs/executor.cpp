#include "app/jobs/executor.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "testbench/support/process.hpp"
#include "testbench/support/shell_quote.hpp"
#include "tlm/config/input_error.hpp"
#include "tlm/config/text.hpp"

namespace uenic::app {
namespace {

constexpr std::size_t kDefaultArrayTasks = 32;
constexpr std::size_t kMaxArrayTasks = 1000;  // Slurm's default MaxArraySize

// A user's own options for GNU parallel could skip or repeat jobs; --plain ignores them.
std::string parallel_script(unsigned width) {
  return fmt::format(
      "parallel --version 2>/dev/null | grep -q '^GNU parallel' ||\n"
      "  {{ echo 'this parallel is not GNU parallel; install the package parallel'; exit 1; }}\n"
      "export PARALLEL_SHELL=/bin/sh\n"
      "exec parallel --plain --jobs {} --arg-file {}/queue exec sh {{}}/job.sh\n",
      width == 0 ? "100%" : std::to_string(width), kEngineFolder);
}

// Slurm takes about a second to start a task, so task k of n takes every nth job.
std::string slurm_script(std::size_t tasks, std::string_view label) {
  const std::string task =
      fmt::format(R"(awk -v k="$SLURM_ARRAY_TASK_ID" '(NR - 1) % {} == k' {}/queue | )"
                  R"(while read -r name; do sh "$name/job.sh"; done)",
                  tasks, kEngineFolder);
  return fmt::format(
      "trap 'scancel --name={0}; exit 1' HUP INT TERM\n"
      "sbatch --wait --job-name={0} --array=0-{1} --output={3}/task-%a.log --wrap={2} &\n"
      "wait $!\n",
      label, tasks - 1, testbench::shell_quote(task), kEngineFolder);
}

}  // namespace

Executor::Kind Executor::parse_kind(std::string_view name) {
  const std::string word = lower_case(trim(name));
  if (word == "parallel") return Kind::kParallel;
  if (word == "slurm") return Kind::kSlurm;
  throw InputError(fmt::format("--executor: {} is neither parallel nor slurm.", in_quotes(name)));
}

void Executor::check() const {
  if (kind == Kind::kParallel && !testbench::has_program("parallel")) {
    throw InputError("jobs run on GNU parallel, which is missing. Install the package parallel.");
  }
  if (kind == Kind::kSlurm && !testbench::has_program("sbatch")) {
    throw InputError(
        "--executor slurm needs sbatch, which is missing. Run this on a submit host, or install "
        "the package slurm-client.");
  }
}

std::string Executor::script(std::size_t count, std::string_view label) const {
  if (kind == Kind::kParallel) return parallel_script(width);
  return slurm_script(std::min({count, width == 0 ? kDefaultArrayTasks : width, kMaxArrayTasks}),
                      label);
}

}  // namespace uenic::app
