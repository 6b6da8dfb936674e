#include "app/synth/tool_cache.hpp"

#include <fmt/format.h>

#include <iostream>
#include <sstream>

#include "testbench/support/fingerprint.hpp"
#include "testbench/support/output_file.hpp"
#include "testbench/support/shell_quote.hpp"
#include "tlm/config/input_error.hpp"
#include "tlm/config/text.hpp"

namespace uenic::app {
namespace {

constexpr std::chrono::hours kToolTimeLimit{6};

void stage_file(const std::filesystem::path& path, std::string_view text) {
  if (testbench::read_bytes(path) == text) return;
  std::error_code ignored;  // the file then fails, and says why
  create_directories(path.parent_path(), ignored);
  testbench::write_whole(path, text);
}

}  // namespace

ToolCache::ToolCache(std::filesystem::path folder, Executor executor, std::string tools)
    : folder_(std::move(folder)), executor_(executor), tools_(std::move(tools)) {
  const std::string lock = folder_.string() + ".lock";
  if (!std::ofstream(lock, std::ios::app)) {
    throw InputError(lock + ": cannot be written. Set UENIC_CACHE to another folder.");
  }
  lock_ = boost::interprocess::file_lock(lock.c_str());
  if (lock_.try_lock()) return;
  std::cerr << "uenic: waiting for another synthesis, which is using " << folder_.string() << '\n';
  lock_.lock();
}

std::string ToolCache::add(const ToolRun& run) {
  std::string content = tools_ + '\n' + run.script;
  std::string links;
  for (const auto& [name, text] : run.files)
    content += '\n' + name + ' ' + testbench::fingerprint_of(text);
  for (const ToolRun::Link& link : run.links) {
    content += '\n' + link.name + ' ' + link.fingerprint;
    links += fmt::format("ln -sf {} {}\n", testbench::shell_quote(link.target.string()), link.name);
  }
  std::string name = job_name(run.label + '.' + testbench::fingerprint_of(content));
  if (!results_.emplace(name, JobResult()).second) return name;

  // The tools see only relative names, which end up in netlists and so in their results.
  const std::filesystem::path inputs = folder_ / "inputs" / name;
  for (const auto& [file, text] : run.files) stage_file(inputs / file, text);
  // The `*` leaves out that folder's list of own files, which would replace the job's.
  stage_file(inputs / "run.sh",
             fmt::format("set -e\ncp -R ../inputs/{}/* .\n{}{}", name, links, run.script));
  queue_.emplace(run.weight, Job{name, {"sh", "../inputs/" + name + "/run.sh"}, kToolTimeLimit});
  return name;
}

void ToolCache::run(std::string_view what) {
  std::vector<Job> jobs;
  for (auto& [weight, job] : queue_) jobs.push_back(std::move(job));
  queue_.clear();
  const std::vector<JobResult> results = run_jobs(jobs, folder_, executor_, what);
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    results_[jobs[i].name] = results[i];
    // A full disk or a lack of memory must not be remembered as the design's fault.
    std::error_code ignored;
    if (!results[i].succeeded()) remove(results[i].folder / "status", ignored);
  }
}

std::filesystem::path ToolCache::path(const std::string& job, std::string_view file) const {
  const JobResult& result = results_.at(job);
  if (result.succeeded()) return result.folder / file;
  throw InputError(fmt::format(
      "{} failed ({}): {} Its files are in {}.", job.substr(0, job.rfind('.')), result.describe(),
      last_words(result.standard_output() + result.standard_error()), result.folder.string()));
}

std::string ToolCache::text(const std::string& job, std::string_view file) const {
  const std::filesystem::path place = path(job, file);
  if (std::optional<std::string> bytes = testbench::read_bytes(place)) return *std::move(bytes);
  throw InputError(place.string() + " is missing. Delete its folder to have it made again.");
}

ToolRun::Link ToolCache::link(const std::string& job, std::string_view file,
                              std::string name) const {
  return {std::move(name), path(job, file), testbench::fingerprint_of(text(job, file))};
}

std::string word_after(const std::string& text, std::string_view mark) {
  std::string word;
  if (const std::size_t at = text.find(mark); at != std::string::npos) {
    std::istringstream(text.substr(at + mark.size())) >> word;
  }
  return word;
}

std::string last_words(std::string_view log) {
  constexpr std::size_t kLongest = 400;
  const std::size_t error = std::min(log.find("ERROR"), log.find("Error"));
  if (error == std::string_view::npos) {
    return std::string(trim(log.substr(log.size() - std::min(log.size(), kLongest))));
  }
  return std::string(trim(log.substr(log.rfind('\n', error) + 1, kLongest)));
}

}  // namespace uenic::app
