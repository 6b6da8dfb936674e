#pragma once

#include <filesystem>
#include <fstream>
#include <string_view>

namespace uenic::bench {

/// A result file that takes its name only when it is complete. Until commit() it is NAME.partial,
/// which is removed if this object goes first. A device or pipe is written in place.
/// Failures, such as a full disk or an unwritable folder, throw InputError.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view bytes);

  /// For code that wants a stream. Its failures surface at the next write() or commit().
  [[nodiscard]] std::ostream& stream() { return stream_; }

  /// Where the bytes are until commit(), for a library that insists on opening the file itself.
  [[nodiscard]] const std::filesystem::path& working_path() const { return working_path_; }

  void commit();

 private:
  void throw_if_failed() const;

  std::filesystem::path path_;
  std::filesystem::path working_path_;
  std::ofstream stream_;
};

}  // namespace uenic::bench
