#include "testbench/support/result_folder.hpp"

#include <fmt/core.h>

#include "testbench/support/input_error.hpp"
#include "testbench/support/output_file.hpp"
#include "testbench/support/own_files.hpp"

namespace uenic::bench {

void start_results(const std::filesystem::path& folder, bool with_report,
                   std::initializer_list<const char*> names) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) {
    throw InputError(fmt::format("{}: cannot be used as a folder: {}. Choose another with --out.",
                                 folder.string(), error.message()));
  }
  const OutputFile probe(folder / "summary.json");
  if (with_report) require_replaceable(folder / "report.html");
  for (const char* name : names) require_replaceable(folder / name);

  // The summary goes first, as it stands for a whole result.
  for (const char* name : {"summary.json", "report.html", "mismatch.fst", "console.log",
                           "registers.log", "profile.csv", "perfetto.json"}) {
    remove_own_file(folder / name);
  }
  for (const char* name : names) remove_own_file(folder / name);
}

}  // namespace uenic::bench
