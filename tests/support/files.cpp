#include "tests/support/files.hpp"

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <sstream>
#include <stdexcept>

namespace uenic::test {

namespace fs = std::filesystem;

fs::path source_path(std::string_view relative) { return fs::path(UENIC_SOURCE_DIR) / relative; }

std::optional<fs::path> shared_path(std::string_view relative) {
  const char* root = std::getenv("UENIC_SHARED");
  const fs::path path = (root != nullptr ? fs::path(root) : source_path("../shared")) / relative;
  if (fs::exists(path)) return path;
  std::cout << "SKIPPED: " << path << " is absent\n";
  return std::nullopt;
}

std::string read_file(const fs::path& path) {
  std::ifstream in(path, std::ios::binary);
  if (!in) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream bytes;
  bytes << in.rdbuf();
  return bytes.str();
}

void write_file(const fs::path& path, std::string_view bytes) {
  std::ofstream out(path, std::ios::binary);
  if (!(out << bytes).flush()) throw std::runtime_error("cannot write " + path.string());
}

void replace_once(const fs::path& file, const std::string& from, const std::string& to) {
  std::string text = read_file(file);
  const std::size_t at = text.find(from);
  if (at == std::string::npos) throw std::runtime_error(file.string() + " should hold " + from);
  write_file(file, text.replace(at, from.size(), to));
}

TempDir::TempDir() {
  std::string name = (fs::temp_directory_path() / "uenic-test-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot create " + name);
  path_ = name;
}

TempDir::~TempDir() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace uenic::test
