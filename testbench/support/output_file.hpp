#pragma once

#include <filesystem>
#include <fstream>
#include <string_view>

namespace uenic::testbench {

/// A result file that takes its name only when it is complete. Until commit() it is NAME.partial,
/// which is removed if this object goes first. A device or pipe is written in place.
/// Failures throw InputError: a full disk, an unwritable folder, or a file there that uenic did not
/// write (own_files.hpp).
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
  std::filesystem::path path_;
  std::filesystem::path working_path_;
  std::ofstream stream_;
};

/// An OutputFile with these bytes.
void write_whole(const std::filesystem::path& path, std::string_view bytes);

/// A log or a waveform, which is read while it grows, and so has its name from the start.
/// Fails as OutputFile does.
[[nodiscard]] std::ofstream open_growing_file(const std::filesystem::path& path,
                                              std::ios::openmode mode = std::ios::trunc);

/// Whether this process has opened it so.
[[nodiscard]] bool is_growing(const std::filesystem::path& path);

}  // namespace uenic::testbench
