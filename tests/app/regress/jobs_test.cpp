#include "app/jobs/jobs.hpp"

#include <catch2/catch.hpp>

#include "app/regress/verdict.hpp"
#include "tests/support/files.hpp"
#include "tlm/config/input_error.hpp"

namespace uenic::test {
namespace {

using app::Job;
using app::JobResult;
using Ending = JobResult::Ending;

Job shell_job(const std::string& name, const std::string& script, int limit_s = 600) {
  return {name, {"sh", "-c", script}, std::chrono::seconds(limit_s)};
}

std::vector<JobResult> run_all(const std::vector<Job>& jobs, const TempDir& work) {
  return app::run_jobs(jobs, work / "the jobs' folder", {}, "jobs");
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
    testbench::CoverCounts cover;
    CHECK(judge({.test_command = app::TestCommand::kStress}, results[i], cover).status_name() ==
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
      run_all({{app::job_name(text), {"printf", "%s", text}}}, work);
  CHECK(results[0].standard_output() == text);
  CHECK(app::job_name("a b") != app::job_name("a/b"));
  CHECK(app::job_name("..").starts_with("_.."));
}

TEST_CASE("A job does not write over what somebody else put in its folder", "[jobs]") {
  const TempDir work;
  const std::filesystem::path theirs =
      work / "the jobs' folder/mine" / GENERATE("job.sh", "stdout", "status");
  create_directories(theirs.parent_path());
  write_file(theirs, "keep");
  CHECK_THROWS_AS(run_all({shell_job("mine", "true")}, work), InputError);
  CHECK(read_file(theirs) == "keep");
}

TEST_CASE("A job that runs again loses its outputs, and no file of the user's", "[jobs]") {
  const TempDir work;
  // Killing its parents leaves the folder as a cut in the power does.
  const std::string ending =
      GENERATE("exit 3", "kill -KILL $(cut -d' ' -f4 /proc/$PPID/stat) $PPID");
  std::vector<Job> jobs{shell_job("job", "echo keep >during.txt; touch made; " + ending),
                        shell_job("other", "true")};
  jobs[0].outputs = {"made"};
  const JobResult first = run_all(jobs, work).front();
  CHECK(first.ending == (ending == "exit 3" ? Ending::kExited : Ending::kLost));
  create_directories(first.folder / "notes");
  write_file(first.folder / "notes/after.txt", "keep");
  for (const char* script : {"test ! -e made", "true"}) {
    jobs[0].command.back() = script;
    CHECK(run_all(jobs, work).front().succeeded());
    CHECK(read_file(first.folder / "during.txt") == "keep\n");
    CHECK(read_file(first.folder / "notes/after.txt") == "keep");
  }
}

}  // namespace uenic::test
