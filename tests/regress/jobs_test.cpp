#include "testbench/jobs/jobs.hpp"

#include <catch2/catch.hpp>

#include "testbench/regress/verdict.hpp"
#include "testbench/support/input_error.hpp"
#include "tests/support/files.hpp"

namespace uenic::test {
namespace {

using bench::Job;
using bench::JobResult;
using Ending = JobResult::Ending;

Job shell_job(const std::string& name, const std::string& script, int limit_s = 600) {
  return {name, {"sh", "-c", script}, std::chrono::seconds(limit_s)};
}

std::vector<JobResult> run_all(const std::vector<Job>& jobs, const TempDir& work) {
  return bench::run_jobs(jobs, work / "the jobs' folder", {}, "jobs");
}

}  // namespace

TEST_CASE("A job that fails, crashes, hangs or cannot start is reported as that", "[jobs]") {
  const TempDir work;
  const std::vector<JobResult> results = run_all({shell_job("passes", "echo out; echo err >&2"),
                                                  shell_job("fails", "exit 3"),
                                                  shell_job("crashes", "kill -SEGV $$"),
                                                  shell_job("hangs", "exec sleep 600", 1),
                                                  {"absent", {"/no/such/program"}},
                                                  shell_job("vanishes", "rm -r \"$PWD\"")},
                                                 work);
  CHECK(results[0].succeeded());
  CHECK(results[0].standard_output() == "out\n");
  CHECK(results[0].standard_error() == "err\n");
  CHECK(results[1].describe() == "exit status 3");
  CHECK(results[2].describe() == "crashed: Segmentation fault");
  CHECK(results[3].ending == Ending::kHung);
  CHECK(results[4].describe() == "crashed: it could not be started");
  CHECK(results[5].ending == Ending::kLost);

  // The first ends well, but leaves no summary.
  const std::vector<std::string_view> wanted{"error", "error",   "crashed",
                                             "hung",  "crashed", "lost"};
  for (std::size_t i = 0; i < results.size(); ++i) {
    bench::CoverCounts cover;
    CHECK(judge({.test_command = bench::TestCommand::kStress}, results[i], cover).status_name() ==
          wanted[i]);
  }
}

TEST_CASE("Only a job that succeeded, and whose command and inputs are the same, is kept",
          "[jobs]") {
  const TempDir work;
  const auto counted = [&](const std::string& name, const std::string& rest) {
    return shell_job(name, "printf x >> ../../" + name + "; " + rest);
  };
  std::vector<Job> jobs{counted("same", "true"), counted("failed", "false"),
                        counted("crashed", "kill -ABRT $$"), counted("inputs", "true"),
                        counted("command", "true")};
  run_all(jobs, work);
  jobs[3].inputs = "other";
  jobs[4] = counted("command", "exit 0");
  run_all(jobs, work);
  CHECK(read_file(work / "same") == "x");
  CHECK(read_file(work / "failed") == "xx");
  CHECK(read_file(work / "crashed") == "xx");
  CHECK(read_file(work / "inputs") == "xx");
  CHECK(read_file(work / "command") == "xx");
}

TEST_CASE("A job's words reach it as they are, and its name is safe", "[jobs]") {
  const TempDir work;
  const std::string text = "a b'\"$(touch x) {} `y` \\n\n*";
  const std::vector<JobResult> results =
      run_all({{bench::job_name(text), {"printf", "%s", text}}}, work);
  CHECK(results[0].standard_output() == text);
  CHECK(bench::job_name("a b") != bench::job_name("a/b"));
  CHECK(bench::job_name("..").starts_with("_.."));
}

TEST_CASE("A job does not take a folder that somebody else filled", "[jobs]") {
  const TempDir work;
  create_directories(work / "the jobs' folder/mine");
  write_file(work / "the jobs' folder/mine/notes.txt", "keep");
  CHECK_THROWS_AS(run_all({shell_job("mine", "true")}, work), bench::InputError);
  CHECK(read_file(work / "the jobs' folder/mine/notes.txt") == "keep");
}

TEST_CASE("A job that runs again loses its own files, and none that was added since", "[jobs]") {
  const TempDir work;
  const std::vector<Job> jobs{shell_job("fails", "mkdir made && echo x >made/log && exit 3")};
  run_all(jobs, work);
  const JobResult again = run_all(jobs, work).front();
  CHECK(again.status == 3);
  write_file(again.folder / "made/notes.txt", "keep");
  CHECK_THROWS_WITH(run_all(jobs, work), Catch::Contains("made/notes.txt would be removed"));
  CHECK(read_file(again.folder / "made/notes.txt") == "keep");
}

}  // namespace uenic::test
