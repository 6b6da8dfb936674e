#include "testbench/scenario/htsim/word_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>

#include "tlm/config/field.hpp"
#include "tlm/config/text.hpp"

namespace uenic::testbench {
namespace {

/// Beyond this many, the header is not one at all.
constexpr std::size_t kMaxWarnings = 100;

void split_words(std::string_view line, std::vector<std::string_view>& words) {
  words.clear();
  for (line = trim(line.substr(0, line.find('#'))); !line.empty();) {
    words.push_back(line.substr(0, line.find_first_of(" \t")));
    line = trim(line.substr(words.back().size()));
  }
}

}  // namespace

void WordFile::read(const std::function<void(std::uint32_t, Words)>& read_line) const {
  std::string text = read_source_text(path_, kind_);
  boost::replace_all(text, "\u00A0", " ");
  std::vector<std::string_view> words;
  std::uint32_t line = 1;
  for (std::size_t at = 0; at < text.size(); ++line) {
    const std::size_t end = std::min(text.find('\n', at), text.size());
    split_words(std::string_view(text).substr(at, end - at), words);
    at = end + 1;
    try {
      if (!words.empty()) read_line(line, words);
    } catch (const InputError& error) {
      fail(line, error.what());
    }
  }
}

std::string WordFile::place_of(std::uint32_t line) const {
  return fmt::format("{}:{}", path_.string(), std::max(line, 1U));
}

void WordFile::fail(std::uint32_t line, std::string_view message) const {
  throw InputError(fmt::format("{}: {}", place_of(line), message));
}

void WordFile::warn(std::uint32_t line, std::string message) {
  const auto earlier = std::ranges::find(warnings_, message, &Warning::message);
  if (earlier != warnings_.end()) {
    ++earlier->repeats;
  } else {
    warnings_.push_back({std::move(message), line});
  }
}

void WordFile::warn_of_header_line(std::uint32_t line, std::string_view word, Words known) {
  const std::string_view key = word.substr(0, word.find_first_of(",;:="));
  if (key != word && keyword_index(key, known) < known.size()) {
    throw InputError(fmt::format("{} has '{}' after {}; put only spaces between words",
                                 in_quotes(word), word[key.size()], key));
  }
  if (warnings_.size() >= kMaxWarnings) {
    throw InputError(fmt::format("the header has over {} unknown lines; give {}", kMaxWarnings,
                                 kind_.description));
  }
  warn(line, fmt::format("the header line {} is unknown and has no effect; did you mean {}?",
                         in_quotes(word), nearest(word, known)));
}

std::vector<std::string> WordFile::warnings() const {
  std::vector<std::string> texts;
  for (const auto& [message, line, repeats] : warnings_) {
    const std::string more = repeats == 0 ? "" : fmt::format(" and {} more", repeats);
    texts.push_back(fmt::format("{}{}: {}", place_of(line), more, message));
  }
  return texts;
}

std::string_view LineValue::take(std::uint32_t at_line, WordFile::Words words) {
  if (line != 0) {
    throw InputError(fmt::format("{} is on line {} too; give it once", words[0], line));
  }
  if (words.size() != 2) {
    throw InputError(
        fmt::format("{0} has {1} values; write {0} and one number", words[0], words.size() - 1));
  }
  line = at_line;
  return words[1];
}

std::uint64_t parse_scaled(std::string_view key, std::string_view text, std::uint64_t scale,
                           std::uint64_t min, std::uint64_t max) {
  const auto real = [](std::uint64_t whole) { return static_cast<double>(whole); };
  const double value = std::round(config::parse_real(text, key) * real(scale));
  if (value < real(min) || value > real(max)) {
    config::refuse_value(key, text, "is out of range",
                         fmt::format("use {} to {}", real(min) / real(scale), max / scale));
  }
  return static_cast<std::uint64_t>(value);
}

std::size_t keyword_index(std::string_view word, WordFile::Words names) {
  const auto matches = [word](std::string_view name) {
    return name.size() == word.size() && (name == word || boost::iequals(name, word));
  };
  return static_cast<std::size_t>(std::ranges::find_if(names, matches) - names.begin());
}

void refuse_keyword(std::string_view word, WordFile::Words names) {
  throw InputError(
      fmt::format("unknown word {}; did you mean {}?", in_quotes(word), nearest(word, names)));
}

}  // namespace uenic::testbench
