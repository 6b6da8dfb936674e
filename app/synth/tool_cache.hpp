#pragma once

#include <boost/interprocess/sync/file_lock.hpp>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "app/jobs/jobs.hpp"

namespace uenic::app {

/// A shell script with all that it reads.
struct ToolRun {
  /// A file that is read where it lies.
  struct Link {
    std::string name;
    std::filesystem::path target;
    std::string fingerprint;  ///< of the target's content
  };

  std::string label;
  std::string script;
  std::map<std::string, std::string> files;  ///< the text of each name
  std::vector<Link> links;
  std::size_t weight = 0;  ///< the heaviest start first, so that none is left running alone
};

/// Runs scripts as jobs in folders that are named after their content, so that none runs twice.
class ToolCache {
 public:
  /// `tools` stands for the programs' versions. Waits while another process uses the folder.
  ToolCache(std::filesystem::path folder, Executor executor, std::string tools);

  /// Returns the name by which to ask for its results.
  std::string add(const ToolRun& run);
  /// Runs what was added since the last call. Throws InputError if the engine cannot.
  void run(std::string_view what);

  /// Throws InputError, with the tool's message, if the job failed.
  [[nodiscard]] std::filesystem::path path(const std::string& job, std::string_view file) const;
  [[nodiscard]] std::string text(const std::string& job, std::string_view file) const;
  [[nodiscard]] ToolRun::Link link(const std::string& job, std::string_view file,
                                   std::string name) const;

 private:
  std::filesystem::path folder_;
  boost::interprocess::file_lock lock_;
  Executor executor_;
  std::string tools_;
  std::multimap<std::size_t, Job, std::greater<>> queue_;
  std::map<std::string, JobResult> results_;
};

/// Empty if `text` has no such mark.
[[nodiscard]] std::string word_after(const std::string& text, std::string_view mark);

/// The end of what a tool printed, from its first error on.
[[nodiscard]] std::string last_words(std::string_view log);

}  // namespace uenic::app
