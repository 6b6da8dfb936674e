#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "testbench/support/source_text.hpp"

namespace uenic::testbench {

/// A file of lines of words, as htsim's are, and what there is to say about its lines.
class WordFile {
 public:
  using Words = std::span<const std::string_view>;

  WordFile(std::filesystem::path path, const SourceKind& kind)
      : path_(std::move(path)), kind_(kind) {}

  /// Calls `read_line` for each line that has a word before any `#`, and adds the place to an
  /// InputError from it.
  void read(const std::function<void(std::uint32_t line, Words words)>& read_line) const;

  [[nodiscard]] std::string place_of(std::uint32_t line) const;
  [[noreturn]] void fail(std::uint32_t line, std::string_view message) const;

  /// A message that is given again is counted, not repeated.
  void warn(std::uint32_t line, std::string message);
  void warn_of_header_line(std::uint32_t line, std::string_view word, Words known);
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  struct Warning {
    std::string message;
    std::uint32_t line;
    std::uint32_t repeats = 0;
  };

  std::filesystem::path path_;
  SourceKind kind_;
  std::vector<Warning> warnings_;
};

/// A number that a line gave.
struct LineValue {
  std::uint64_t value = 0;
  std::uint32_t line = 0;  ///< 0 if none did

  /// Of a line such as `Nodes 16`. Throws InputError unless it is the first, with one value.
  std::string_view take(std::uint32_t at_line, WordFile::Words words);
};

/// A number that may have a fraction, times `scale` and rounded. Throws InputError.
[[nodiscard]] std::uint64_t parse_scaled(std::string_view key, std::string_view text,
                                         std::uint64_t scale, std::uint64_t min, std::uint64_t max);

/// The position of `word` among `names`, in any letter case; their number if it is none of them.
[[nodiscard]] std::size_t keyword_index(std::string_view word, WordFile::Words names);

/// Throws InputError, which suggests the nearest of `names`.
[[noreturn]] void refuse_keyword(std::string_view word, WordFile::Words names);

}  // namespace uenic::testbench
