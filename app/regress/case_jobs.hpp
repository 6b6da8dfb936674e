#pragma once

#include <map>

#include "app/jobs/jobs.hpp"
#include "app/regress/cases.hpp"
#include "testbench/rtl/rtl_sources.hpp"

namespace uenic::app {

/// Makes jobs that are run again if anything changes that they read.
class CaseJobs {
 public:
  explicit CaseJobs(const testbench::RtlSources& rtl) : rtl_(rtl.fingerprint()) {}

  [[nodiscard]] Job job_of(const Case& one);

 private:
  const std::string& fingerprint(const std::filesystem::path& file);

  std::string rtl_;
  std::map<std::filesystem::path, std::string> files_;
};

}  // namespace uenic::app
