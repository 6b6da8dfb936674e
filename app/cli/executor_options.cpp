#include "app/cli/executor_options.hpp"

#include "tlm/config/input_error.hpp"
#include "tlm/config/quantity.hpp"

namespace uenic::app {

std::vector<Option> with_executor_options(std::vector<Option> options) {
  options.insert(options.end(),
                 {{"executor", "NAME", "parallel (GNU parallel; default) or slurm (a job array)"},
                  {"jobs", "N", "how many at once; default one a core, or 32 under Slurm"}});
  return options;
}

Executor executor_of(const Arguments& arguments) {
  constexpr std::uint64_t kWidest = 1000;
  Executor executor{Executor::parse_kind(arguments.value("executor").value_or("parallel"))};
  if (const auto text = arguments.value("jobs")) {
    const std::uint64_t width = config::parse_integer(*text, "--jobs");
    if (width == 0 || width > kWidest) throw InputError("--jobs: give 1 to 1000.");
    executor.width = static_cast<unsigned>(width);
  }
  executor.check();
  return executor;
}

}  // namespace uenic::app
