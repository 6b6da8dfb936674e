#include "testbench/support/own_files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <boost/container_hash/hash.hpp>
#include <cerrno>
#include <fstream>
#include <iomanip>
#include <map>
#include <sstream>
#include <vector>

#include "testbench/support/fingerprint.hpp"
#include "tlm/config/input_error.hpp"

namespace uenic::testbench {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kAnyContents = "any";

/// What version 1 of the list has in place of a fingerprint, which is twice as long.
std::string version_1_mark(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string block(1 << 16, '\0');
  std::size_t mark = 0;
  while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
    const std::string_view bytes(block.data(), static_cast<std::size_t>(file.gcount()));
    boost::hash_combine(mark, std::hash<std::string_view>()(bytes));
  }
  return fmt::format("{:016x}", mark);
}

bool has_mark(const fs::path& path, std::string_view mark) {
  constexpr std::size_t kVersion1Digits = 16;
  if (mark == kAnyContents) return true;
  return mark ==
         (mark.size() == kVersion1Digits ? version_1_mark(path) : fingerprint_of_file(path));
}

/// A folder's list, locked for as long as this lives, since commands that write a single file
/// may share a folder.
class OwnFileList {
 public:
  OwnFileList(const fs::path& folder, int flags) : path_(folder / kOwnFilesName) {
    // Whoever held the lock may have removed the list.
    for (struct stat status = {}; status.st_nlink == 0;) {
      if (file_ >= 0) close(file_);
      file_ = open(path_.c_str(), flags | O_NOFOLLOW | O_CLOEXEC, 0666);
      is_disk_full_ = file_ < 0 && (errno == ENOSPC || errno == EDQUOT);
      if (file_ < 0) return;
      flock(file_, flags == O_RDONLY ? LOCK_SH : LOCK_EX);
      if (fstat(file_, &status) != 0) break;
    }
    std::ifstream lines(path_);
    std::error_code absent;
    for (std::string mark, name; lines >> mark >> std::quoted(name);) {
      if (fs::exists(fs::symlink_status(folder / name, absent))) marks.emplace(name, mark);
    }
  }
  ~OwnFileList() {
    if (file_ >= 0) close(file_);
  }
  OwnFileList(const OwnFileList&) = delete;
  OwnFileList& operator=(const OwnFileList&) = delete;

  /// In place, and with the space taken first, so that a full disk leaves the old list whole.
  bool save() const {
    if (file_ < 0) return !is_disk_full_;
    if (marks.empty()) return unlink(path_.c_str()) == 0;
    std::ostringstream lines;
    for (const auto& [name, mark] : marks) lines << mark << ' ' << std::quoted(name) << '\n';
    const std::string text = lines.str();
    const auto size = std::ssize(text);
    return posix_fallocate(file_, 0, size) == 0 &&
           pwrite(file_, text.data(), text.size(), 0) == size && ftruncate(file_, size) == 0;
  }

  std::map<std::string, std::string> marks;  // by name

 private:
  fs::path path_;
  int file_ = -1;
  bool is_disk_full_ = false;
};

bool record_mark(const fs::path& path, std::string_view mark) {
  OwnFileList list(path.parent_path(), O_RDWR | O_CREAT);
  list.marks[path.filename()] = mark;
  return list.save();
}

}  // namespace

bool is_own_file(const fs::path& path) {
  if (std::error_code absent; !fs::is_regular_file(fs::symlink_status(path, absent))) return false;
  const OwnFileList list(path.parent_path(), O_RDONLY);
  const auto entry = list.marks.find(path.filename());
  return entry != list.marks.end() && has_mark(path, entry->second);
}

void require_replaceable(const fs::path& path) {
  std::error_code error;
  if (!fs::is_regular_file(path, error) || fs::is_empty(path, error)) return;
  if (is_own_file(fs::canonical(path, error))) return;
  throw InputError(
      fmt::format("{} would be replaced, but uenic did not write it, or it has been changed since. "
                  "Move it, or choose another place with --out.",
                  path.string()));
}

bool record_growing_file(const fs::path& path) { return record_mark(path, kAnyContents); }

void record_whole_file(const fs::path& path) {
  if (const std::optional<std::string> mark = fingerprint_of_file(path)) record_mark(path, *mark);
}

void remove_own_file(const fs::path& path) {
  std::error_code ignored;
  if (is_own_file(path) && fs::remove(path, ignored)) {
    OwnFileList(path.parent_path(), O_RDWR).save();
  }
}

void remove_own_files(const fs::path& folder) {
  std::error_code ignored;  // what stays is refused when it is in the way
  const std::vector<fs::directory_entry> entries(fs::directory_iterator(folder, ignored), {});
  for (const fs::directory_entry& entry : entries) {
    if (!is_directory(entry.symlink_status(ignored))) {
      remove_own_file(entry);
    } else if (!fs::is_empty(entry, ignored)) {
      remove_own_files(entry);
      fs::remove(entry, ignored);  // if that has emptied it
    }
  }
}

}  // namespace uenic::testbench
