#include "testbench/cli/diagnose_command.hpp"

#include <algorithm>
#include <iostream>

#include "testbench/cli/messages.hpp"
#include "testbench/diagnose/counters_csv.hpp"
#include "testbench/diagnose/diagnosis_text.hpp"

namespace uenic::bench {
namespace {

ExitStatus run_diagnose(const Arguments& arguments) {
  const bool is_json = arguments.chooses("format", "json", "text");
  const CounterSheet sheet = read_counters(arguments.operand());
  for (const std::string& warning : sheet.warnings) warn(warning);
  const Diagnosis diagnosis = diagnose(sheet.ports);
  if (diagnosis.verdict == FabricVerdict::kLoadImbalance &&
      std::ranges::none_of(sheet.ports, &PortSample::is_edge)) {
    warn(
        "no peer starts with 'host', so every port was taken to lead to a switch; if some lead to "
        "servers, put 'host' before those peers' names");
  }
  std::cout << (is_json ? diagnosis_as_json(diagnosis) : diagnosis_as_text(diagnosis));
  return kDone;
}

}  // namespace

Command diagnose_command() {
  return {{"diagnose",
           "DIR|COUNTERS.csv",
           "Names a fabric's fault from its port counters. docs/diagnose.md has the columns.",
           "uenic run vectors/run/ecmp_collision.toml --out result\n"
           "uenic diagnose result --format json",
           {{"format", "text|json", "default text"}}},
          &run_diagnose};
}

}  // namespace uenic::bench
