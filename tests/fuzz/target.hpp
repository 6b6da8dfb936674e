#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "tlm/config/input_error.hpp"

namespace uenic::fuzz {

using Seeds = std::vector<std::string>;

/// One parser. `run` may refuse its input with an InputError; any other exception is a finding.
struct Target {
  std::string_view name;
  int runs;  ///< of `./dev fuzz`
  void (*run)(std::string_view input);
  Seeds (*seeds)();
};

std::vector<Target> binary_targets();
std::vector<Target> text_targets();
std::vector<Target> firmware_targets();
std::vector<Target> regression_targets();

/// Ends the run as a finding unless `holds`.
void require(bool holds, std::string_view claim);

/// For a parser's second pass, over what the program itself wrote: that may not be refused.
template <typename Parse>
auto parse_again(const Parse& parse) {
  try {
    return parse();
  } catch (const InputError& error) {
    throw std::logic_error(std::string("the program refuses what it wrote: ") + error.what());
  }
}

/// A path in a folder of this process's own.
std::filesystem::path scratch_path(std::string_view name);
/// Writes `bytes` there, for a parser that takes a path.
std::filesystem::path as_file(std::string_view name, std::string_view bytes);
std::string contents_of(const std::filesystem::path& path);

/// The files in a folder of vectors/ that have `extension`, by name.
std::vector<std::filesystem::path> vector_paths(std::string_view folder,
                                                std::string_view extension);
Seeds vector_texts(std::string_view folder, std::string_view extension);
/// The blocks of a page in docs/ that are marked as `language`.
Seeds examples_in(std::string_view page, std::string_view language);

std::vector<std::string> split(std::string_view text, char separator);

}  // namespace uenic::fuzz
