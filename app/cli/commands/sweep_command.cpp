#include "app/cli/commands/sweep_command.hpp"

#include <fmt/format.h>

#include <iostream>

#include "app/cli/executor_options.hpp"
#include "app/cli/messages.hpp"
#include "app/cli/print_table.hpp"
#include "app/sweep/sweep.hpp"
#include "app/sweep/sweep_file.hpp"
#include "app/sweep/sweep_output.hpp"
#include "app/sweep/sweep_report.hpp"
#include "testbench/cosim/summary_file.hpp"
#include "testbench/support/result_folder.hpp"

namespace uenic::app {
namespace {

SweepPlan plan_of(const Arguments& arguments) {
  const testbench::RunOptions common = arguments.engine_options(testbench::Engine::kTlm);
  SweepPlan plan = read_sweep_file(arguments.operand(), arguments.values("set"));
  plan.first_seed = common.seed;
  plan.rtl = common.rtl_sources;
  if (arguments.has("engine")) plan.engine = common.engine;
  if (const auto liberty = arguments.value("liberty")) {
    if (!plan.flows.cells) {
      throw InputError("only the flow cells reads --liberty. Add it to flows under [synth].");
    }
    plan.liberty = *liberty;
  }
  return plan;
}

ExitStatus run_sweep(const Arguments& arguments) {
  const bool is_dry = arguments.has("dry-run");
  const std::filesystem::path out = is_dry ? "" : arguments.required("out");
  const Executor executor = executor_of(arguments);
  Sweep sweep = prepare_sweep(plan_of(arguments));
  for (const std::string& warning : sweep.grid.warnings) warn(warning);
  std::cout << fmt::format("{}: {}\n", sweep.plan.name, extent_text(sweep));
  if (!is_dry) {
    testbench::start_results(out, !arguments.has("no-report"), {kSweepCsvName});
    measure_sweep(sweep, out / "jobs", executor);
  }
  print_table(sweep_table(sweep, is_dry ? std::vector<std::string>() : sweep.plan.shown()));
  if (is_dry) return kDone;

  write_sweep_csv(sweep, out / kSweepCsvName);
  if (!arguments.has("no-report")) write_report(sweep_report(sweep), out / testbench::kReportName);
  testbench::write_summary_file(out, describe(sweep));
  for (std::size_t at = 0; at < sweep.plan.picks.size(); ++at) {
    std::cout << fmt::format("{}: {}\n", sweep.plan.picks[at].name, pick_text(sweep, at));
  }
  std::cout << fmt::format("results: {} and summary.json\n", (out / kSweepCsvName).string());
  if (!arguments.has("no-report")) {
    std::cout << fmt::format("report:  {}\n", (out / testbench::kReportName).string());
  }
  return report_failures(failed_points(sweep));
}

}  // namespace

Command sweep_command() {
  return {{"sweep", "SWEEP",
           "Joins synthesis and simulation over a grid of settings. See docs/reference/sweep.md.",
           "uenic sweep vectors/sweep/small.toml --out result",
           with_executor_options(
               {{"out", "DIR", "for sweep.csv, summary.json, report.html and the jobs; required"},
                {"set", "KEY=VALUE", "fix a key, varied or not; may be repeated"},
                {"seed", "N", "the first of the seeds, and that of a sample; default 1"},
                {"engine", "tlm|rtl|cosim", "for all NICs; default: as in the files, else tlm"},
                {"liberty", "FILE", "the standard cells, in place of the file's"},
                kRtlOption,
                {"dry-run", nullptr, "check the files and the tools, and list the points"},
                {"no-report", nullptr, "leave out report.html"}})},
          &run_sweep};
}

}  // namespace uenic::app
