#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace uenic::test {

/// A path inside the checkout.
std::filesystem::path source_path(std::string_view relative);

/// A path among the outside test files: $UENIC_SHARED, or `shared` beside the checkout.
/// Where it is absent this prints the line that makes CTest report a skip.
std::optional<std::filesystem::path> shared_path(std::string_view relative);

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view bytes);
/// The first `from`. Throws std::runtime_error if the file has none.
void replace_once(const std::filesystem::path& file, const std::string& from,
                  const std::string& to);

/// A new folder that is removed with this object.
class TempDir {
 public:
  TempDir();
  ~TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace uenic::test
