#include "testbench/support/output_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>
#include <vector>

#include "testbench/support/own_files.hpp"
#include "tlm/config/input_error.hpp"

namespace uenic::testbench {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const fs::path& path, const std::error_code& cause) {
  std::string_view remedy = "choose another place for the output";
  if (cause == std::errc::no_space_on_device) remedy = "free some space or choose another disk";
  if (cause == std::errc::no_such_file_or_directory) remedy = "create its folder first";
  if (cause == std::errc::is_a_directory) remedy = "give the name of a file";
  throw InputError(fmt::format("cannot write {}: {}; {}", path.string(), cause.message(), remedy));
}

void require_written(const std::ofstream& stream, const fs::path& path) {
  if (!stream) fail(path, {errno != 0 ? errno : EIO, std::generic_category()});
}

/// A rename must replace neither a device nor a link, only the file that a link leads to.
bool is_written_in_place(const fs::path& path) {
  std::error_code absent;
  return fs::exists(path, absent) && !fs::is_regular_file(path, absent);
}

fs::path behind_links(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code absent;
  for (int links = 0; fs::is_symlink(path, absent); ++links) {
    if (links == kMostLinks) fail(path, make_error_code(std::errc::too_many_symbolic_link_levels));
    path = path.parent_path() / fs::read_symlink(path, absent);
  }
  return path;
}

/// Growing files get the mark of their contents when the program ends.
struct GrowingFiles {
  ~GrowingFiles() {
    for (const fs::path& path : paths) record_whole_file(path);
  }
  std::vector<fs::path> paths;
};

std::vector<fs::path>& growing_paths() {
  static GrowingFiles growing;
  return growing.paths;
}

}  // namespace

OutputFile::OutputFile(fs::path path) : path_(std::move(path)), working_path_(path_) {
  if (path_.empty()) throw InputError("the output's name is empty; give the name of a file");
  if (!is_written_in_place(path_)) {
    require_replaceable(path_);
    working_path_ = path_ = behind_links(path_);
    working_path_ += ".partial";
  }
  require_replaceable(working_path_);
  stream_.open(working_path_, std::ios::binary);
  require_written(stream_, path_);
  if (working_path_ != path_) record_growing_file(working_path_);
}

OutputFile::~OutputFile() {
  if (working_path_ == path_) return;
  remove_own_file(working_path_);
  std::error_code ignored;
  fs::remove(working_path_, ignored);  // on a full disk it may not be listed
}

void OutputFile::write(std::string_view bytes) {
  stream_.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  require_written(stream_, path_);
}

void OutputFile::commit() {
  stream_.close();
  require_written(stream_, path_);
  if (working_path_ == path_) return;
  require_replaceable(path_);  // a run can be long
  if (!record_growing_file(path_)) fail(path_, make_error_code(std::errc::no_space_on_device));
  std::error_code error;
  fs::rename(working_path_, path_, error);
  if (error) fail(path_, error);
  working_path_ = path_;
  record_whole_file(path_);
}

void write_whole(const fs::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

std::ofstream open_growing_file(const fs::path& path, std::ios::openmode mode) {
  if ((mode & std::ios::app) == 0) require_replaceable(path);
  std::ofstream stream(path, mode | std::ios::binary);
  require_written(stream, path);
  if (!is_written_in_place(path)) {
    record_growing_file(growing_paths().emplace_back(fs::absolute(behind_links(path))));
  }
  return stream;
}

bool is_growing(const fs::path& path) {
  return std::ranges::count(growing_paths(), fs::absolute(path)) != 0;
}

}  // namespace uenic::testbench
