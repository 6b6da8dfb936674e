#include "testbench/support/result_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <set>
#include <utility>

#include "testbench/support/output_file.hpp"
#include "testbench/support/own_files.hpp"
#include "tlm/config/input_error.hpp"

namespace uenic::testbench {

ResultName::ResultName(const char* text) noexcept
    : text_(text), earlier_(std::exchange(latest_, this)) {}

bool ResultName::any_fits(std::string_view file_name) {
  for (const ResultName* name = latest_; name != nullptr; name = name->earlier_) {
    const std::string_view text = name->text_;
    if (text.starts_with('*') ? file_name.ends_with(text.substr(1)) : file_name == text)
      return true;
  }
  return false;
}

void take_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) {
    throw InputError(fmt::format("{}: cannot be used as a folder: {}. Choose another with --out.",
                                 folder.string(), error.message()));
  }
  // The lock is on the folder itself, so a process that is killed leaves none behind.
  static std::set<std::pair<dev_t, ino_t>> taken;
  const int handle = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (handle < 0) return;
  struct stat status = {};
  if (fstat(handle, &status) != 0 || !taken.emplace(status.st_dev, status.st_ino).second) {
    close(handle);
  } else if (flock(handle, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError(fmt::format(
        "{}: another uenic is writing there. Wait for it, or choose another folder with --out.",
        folder.string()));
  }
}

void start_results(const std::filesystem::path& folder, bool with_report,
                   std::initializer_list<const char*> names,
                   std::initializer_list<std::string_view> endings) {
  take_folder(folder);
  const OutputFile probe(folder / kSummaryName);
  if (with_report) require_replaceable(folder / kReportName);
  for (const char* name : names) require_replaceable(folder / name);

  remove_own_file(folder / kSummaryName);  // first, as it stands for a whole result
  for (const char* name : names) remove_own_file(folder / name);
  std::error_code ignored;
  for (const std::filesystem::path& path : std::vector<std::filesystem::path>(
           std::filesystem::directory_iterator(folder, ignored), {})) {
    const std::string name = path.filename();
    const auto ends_name = [&](std::string_view ending) { return name.ends_with(ending); };
    const bool is_result = ResultName::any_fits(name) || std::ranges::any_of(endings, ends_name);
    if (is_result && !is_growing(path)) remove_own_file(path);
  }
}

}  // namespace uenic::testbench
