#include "app/regress/case_jobs.hpp"

#include <set>

#include "testbench/scenario/document.hpp"
#include "testbench/support/fingerprint.hpp"
#include "testbench/support/resources.hpp"

namespace uenic::app {
namespace {

namespace fs = std::filesystem;

void add_files_named_in(const testbench::TomlValue& value, const fs::path& folder,
                        std::set<fs::path>& files) {
  if (!value.text.empty()) files.insert(folder / value.text);
  for (const testbench::TomlValue& item : value.items) add_files_named_in(item, folder, files);
}

/// With some paths that are no files.
std::set<fs::path> files_read_by(const Case& one) {
  std::set<fs::path> files{testbench::built_path("firmware.elf")};
  for (const fs::path word : one.command) {
    if (word.is_absolute()) files.insert(word);
  }
  if (one.test_command == TestCommand::kRun) {
    const testbench::Document scenario(one.command.at(2));
    add_files_named_in(scenario.root(), scenario.folder(), files);
  }
  if (!one.test_command) {
    for (const char* folder : {"rtl/formal", "tools/prover"}) {
      std::error_code ignored;
      files.insert(fs::directory_iterator(testbench::resource_path(folder), ignored), {});
    }
  }
  return files;
}

}  // namespace

const std::string& CaseJobs::fingerprint(const fs::path& file) {
  const auto [known, is_new] = files_.try_emplace(file);
  if (std::error_code ignored; is_new && is_regular_file(file, ignored)) {
    known->second = testbench::fingerprint_of_file(file).value_or("");
  }
  return known->second;
}

Job CaseJobs::job_of(const Case& one) {
  Job job{job_name(one.name), one.command, one.time_limit, rtl_};
  if (!one.test_command) job.outputs = {one.test + ".vcd"};  // a proof's counterexample
  for (const fs::path& file : files_read_by(one)) job.inputs += fingerprint(file);
  return job;
}

}  // namespace uenic::app
