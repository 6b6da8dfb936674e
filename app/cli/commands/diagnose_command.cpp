#include "app/cli/commands/diagnose_command.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/json/parse.hpp>
#include <iostream>

#include "app/cli/messages.hpp"
#include "app/diagnose/counter_files.hpp"
#include "app/diagnose/diagnosis_text.hpp"
#include "testbench/support/fingerprint.hpp"
#include "testbench/support/result_folder.hpp"
#include "tlm/config/text.hpp"

namespace uenic::app {
namespace {

/// A run's folder may have a summary that knows more than the counters show.
void warn_if_run_differs(const std::filesystem::path& folder, FabricVerdict verdict) {
  boost::json::error_code error;
  const boost::json::value summary = boost::json::parse(
      testbench::read_bytes(folder / testbench::kSummaryName).value_or(""), error);
  const boost::json::value* const cause = summary.find_pointer("/limited_by/0/cause", error);
  if (cause == nullptr || !cause->is_string() || !misleads(verdict, cause->get_string())) return;
  warn(
      fmt::format("counters do not show all: the run was limited by {}, and limited_by in its "
                  "summary.json has the remedy",
                  printable(cause->get_string())));
}

ExitStatus run_diagnose(const Arguments& arguments) {
  const bool is_json = arguments.chooses("format", "json", "text");
  const std::vector<std::string>& paths = arguments.words();
  if (paths.empty()) throw InputError("diagnose needs a DIR or a FILE. See uenic diagnose --help.");
  for (const std::string& path : paths) {
    if (path.starts_with("--"))
      throw InputError(
          fmt::format("diagnose has no option {}. See uenic diagnose --help.", in_quotes(path)));
  }
  const CounterSheet sheet = read_counters(paths, arguments.values("since"));
  for (const std::string& warning : sheet.warnings) warn(warning);
  const Diagnosis diagnosis = diagnose(sheet.ports);
  if (diagnosis.verdict == FabricVerdict::kLoadImbalance &&
      std::ranges::none_of(sheet.ports, &PortSample::is_edge)) {
    warn(
        "no peer starts with 'host', so every port was taken to lead to a switch; if some lead to "
        "servers, put 'host' before those peers' names");
  }
  warn_if_run_differs(paths.front(), diagnosis.verdict);
  std::cout << (is_json ? diagnosis_as_json(diagnosis) : diagnosis_as_text(diagnosis));
  return kDone;
}

}  // namespace

Command diagnose_command() {
  return {{"diagnose",
           "DIR|FILE...",
           "Names a fabric's fault from its port counters. docs/guides/diagnose.md has the files.",
           "uenic run vectors/run/ecmp_collision.toml --out result\n"
           "uenic diagnose result --format json",
           {{"format", "text|json", "default text"},
            {"since", "FILE", "an earlier snapshot, to count from; may be repeated"}},
           /*takes_words=*/true},
          &run_diagnose};
}

}  // namespace uenic::app
