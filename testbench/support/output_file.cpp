#include "testbench/support/output_file.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "testbench/support/input_error.hpp"

namespace uenic::bench {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const fs::path& path, const std::error_code& cause) {
  std::string_view remedy = "choose another place for the output";
  if (cause == std::errc::no_space_on_device) remedy = "free some space or choose another disk";
  if (cause == std::errc::no_such_file_or_directory) remedy = "create its folder first";
  if (cause == std::errc::is_a_directory) remedy = "give the name of a file";
  throw InputError(fmt::format("cannot write {}: {}; {}", path.string(), cause.message(), remedy));
}

}  // namespace

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  if (path_.empty()) throw InputError("the output's name is empty; give the name of a file");
  // A rename must replace neither a device nor a link, only the file that a link leads to.
  std::error_code absent;
  const fs::file_status status = fs::status(path_, absent);
  const bool in_place = fs::exists(status) && !fs::is_regular_file(status);
  if (fs::is_regular_file(status) && fs::is_symlink(path_)) path_ = fs::canonical(path_);
  working_path_ = path_;
  if (!in_place) working_path_ += ".partial";
  stream_.open(working_path_, std::ios::binary);
  throw_if_failed();
}

OutputFile::~OutputFile() {
  std::error_code ignored;
  if (working_path_ != path_) fs::remove(working_path_, ignored);
}

void OutputFile::write(std::string_view bytes) {
  stream_.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  throw_if_failed();
}

void OutputFile::commit() {
  stream_.close();
  throw_if_failed();
  if (working_path_ == path_) return;
  std::error_code error;
  fs::rename(working_path_, path_, error);
  if (error) fail(path_, error);
  working_path_ = path_;
}

void OutputFile::throw_if_failed() const {
  if (!stream_) fail(path_, {errno != 0 ? errno : EIO, std::generic_category()});
}

}  // namespace uenic::bench
