#include "testbench/rtl/file_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "testbench/support/source_text.hpp"
#include "tlm/config/input_error.hpp"

namespace uenic::testbench {
namespace {

constexpr SourceKind kFileList{"a file list", "list the RTL's files in it",
                               "it should hold the names of the RTL's files"};

bool is_list_space(char letter) { return std::isspace(static_cast<unsigned char>(letter)) != 0; }

bool is_at_line_end(std::string_view rest) {
  return rest.empty() || rest.front() == '\n' || rest.front() == '\r';
}

bool starts_line_comment(std::string_view text) {
  return text.starts_with("//") || text.starts_with('#');
}

/// `rest` follows the $ of $NAME, ${NAME} or $(NAME).
std::string take_variable(std::string_view& rest, const std::string& place) {
  const std::string_view closer = rest.starts_with('{') ? "}" : (rest.starts_with('(') ? ")" : "");
  rest.remove_prefix(closer.size());
  const std::string name(rest.begin(), std::ranges::find_if(rest, [](unsigned char letter) {
                           return std::isalnum(letter) == 0 && letter != '_';
                         }));
  rest.remove_prefix(name.size());
  if (name.empty() || !rest.starts_with(closer)) {
    throw InputError(place + "this is no variable. Write ${NAME}, or \\$ for a dollar sign.");
  }
  rest.remove_prefix(closer.size());
  if (const char* value = std::getenv(name.c_str())) return value;
  throw InputError(fmt::format("{}${} is not set. Export it, or write the path out.", place, name));
}

std::string take_list_word(std::string_view& rest, const std::string& place) {
  const bool is_define = rest.starts_with("+define+") || rest.starts_with("-D");
  std::string word;
  bool is_quoted = false;
  while (!is_at_line_end(rest) && (is_quoted || !is_list_space(rest.front()))) {
    const char letter = rest.front();
    rest.remove_prefix(1);
    if (letter == '"') {
      is_quoted = !is_quoted;
    } else if (letter == '$' && !is_define) {
      word += take_variable(rest, place);
    } else if (letter != '\\') {
      word += letter;
    } else if (!is_at_line_end(rest)) {
      word += rest.front();
      rest.remove_prefix(1);
    }
  }
  if (is_quoted) throw InputError(place + "a quote is not closed on its line. Close it.");
  return word;
}

}  // namespace

std::vector<ListWord> read_file_list(const std::filesystem::path& path) {
  const std::string text = read_source_text(path, kFileList);
  std::vector<ListWord> words;
  std::ptrdiff_t line = 1;
  for (std::string_view rest = text; !rest.empty();) {
    const char* const start = rest.data();
    const std::string place = fmt::format("{}:{}: ", path.string(), line);
    if (is_list_space(rest.front())) {
      rest.remove_prefix(1);
    } else if (starts_line_comment(rest)) {
      while (!is_at_line_end(rest)) rest.remove_prefix(1);
    } else if (rest.starts_with("/*")) {
      const std::size_t end = rest.find("*/", 2);
      if (end == std::string_view::npos)
        throw InputError(place + "a comment is not closed. Add */.");
      rest.remove_prefix(end + 2);
    } else if (std::string word = take_list_word(rest, place); !word.empty()) {
      words.push_back({std::move(word), place});
    }
    line += std::count(start, rest.data(), '\n');
  }
  return words;
}

std::string escape_list_word(std::string_view word) {
  std::string escaped = starts_line_comment(word) || word.starts_with("/*") ? "\\" : "";
  for (const char letter : word) {
    if (is_list_space(letter) || std::string_view("\\\"$").find(letter) != std::string_view::npos)
      escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

}  // namespace uenic::testbench
