#include "tests/fuzz/target.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace uenic::fuzz {
namespace {

namespace fs = std::filesystem;

struct ScratchFolder {
  ScratchFolder() { require(mkdtemp(path.data()) != nullptr, "a scratch folder can be made"); }
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  std::string path = fs::temp_directory_path() / "uenic-fuzz-XXXXXX";
};

}  // namespace

void require(bool holds, std::string_view claim) {
  if (!holds) throw std::logic_error("not so: " + std::string(claim));
}

fs::path scratch_path(std::string_view name) {
  static const ScratchFolder kFolder;
  return fs::path(kFolder.path) / name;
}

fs::path as_file(std::string_view name, std::string_view bytes) {
  fs::path path = scratch_path(name);
  fs::remove(path);  // some file systems flush a file that is rewritten
  std::ofstream file(path, std::ios::binary);
  require(static_cast<bool>(file << bytes << std::flush), "the input can be written");
  return path;
}

std::string contents_of(const fs::path& path) {
  std::ostringstream bytes;
  require(static_cast<bool>(bytes << std::ifstream(path, std::ios::binary).rdbuf()),
          path.string() + " can be read");
  return bytes.str();
}

std::vector<fs::path> vector_paths(std::string_view folder, std::string_view extension) {
  std::vector<fs::path> paths;
  for (const auto& entry :
       fs::directory_iterator(fs::path(UENIC_SOURCE_DIR) / "vectors" / folder)) {
    if (entry.path().extension() == extension) paths.push_back(entry.path());
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

Seeds vector_texts(std::string_view folder, std::string_view extension) {
  Seeds texts;
  for (const fs::path& path : vector_paths(folder, extension)) texts.push_back(contents_of(path));
  return texts;
}

Seeds examples_in(std::string_view page, std::string_view language) {
  const std::string text = contents_of(fs::path(UENIC_SOURCE_DIR) / "docs" / page);
  const std::string fence = "```" + std::string(language) + '\n';
  Seeds blocks;
  for (auto at = text.find(fence); at != std::string::npos; at = text.find(fence, at)) {
    at += fence.size();
    blocks.push_back(text.substr(at, text.find("```", at) - at));
  }
  return blocks;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> pieces(1);
  for (const char letter : text) {
    if (letter == separator) {
      pieces.emplace_back();
    } else {
      pieces.back() += letter;
    }
  }
  return pieces;
}

}  // namespace uenic::fuzz
