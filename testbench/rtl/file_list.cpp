#include "testbench/rtl/file_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "testbench/support/input_error.hpp"
#include "testbench/support/source_text.hpp"

namespace uenic::bench {
namespace {

constexpr SourceKind kFileList{"a file list", "list the RTL's files in it",
                               "it should hold the names of the RTL's files"};

bool is_list_space(char letter) { return std::isspace(static_cast<unsigned char>(letter)) != 0; }

void skip_past(std::string_view& rest, std::string_view end) {
  const std::size_t at = rest.find(end);
  rest.remove_prefix(at == std::string_view::npos ? rest.size() : at + end.size());
}

/// `rest` follows the $ of $NAME, ${NAME} or $(NAME).
std::string take_variable(std::string_view& rest, const std::string& place) {
  const bool is_bracketed = rest.starts_with('{') || rest.starts_with('(');
  if (is_bracketed) rest.remove_prefix(1);
  const std::string name(rest.begin(), std::ranges::find_if(rest, [](unsigned char letter) {
                           return std::isalnum(letter) == 0 && letter != '_';
                         }));
  rest.remove_prefix(std::min(rest.size(), name.size() + (is_bracketed ? 1 : 0)));
  if (const char* value = std::getenv(name.c_str())) return value;
  throw InputError(fmt::format("{}${} is not set. Export it, or write the path out.", place, name));
}

std::string take_list_word(std::string_view& rest, const std::string& place) {
  const bool is_define = rest.starts_with("+define+") || rest.starts_with("-D");
  std::string word;
  bool is_quoted = false;
  while (!rest.empty() && rest.front() != '\n' && (is_quoted || !is_list_space(rest.front()))) {
    const char letter = rest.front();
    rest.remove_prefix(1);
    if (letter == '"') {
      is_quoted = !is_quoted;
    } else if (letter == '$' && !is_define) {
      word += take_variable(rest, place);
    } else if (letter != '\\') {
      word += letter;
    } else if (!rest.empty() && rest.front() != '\n' && rest.front() != '\r') {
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
    if (is_list_space(rest.front())) {
      rest.remove_prefix(1);
    } else if (rest.starts_with("//") || rest.starts_with('#')) {
      skip_past(rest, "\n");
    } else if (rest.starts_with("/*")) {
      skip_past(rest, "*/");
    } else {
      const std::string place = fmt::format("{}:{}: ", path.string(), line);
      if (std::string word = take_list_word(rest, place); !word.empty()) {
        words.push_back({std::move(word), place});
      }
    }
    line += std::count(start, rest.data(), '\n');
  }
  return words;
}

std::string escape_list_word(std::string_view word) {
  std::string escaped;
  for (const char letter : word) {
    if (is_list_space(letter) || std::string_view("\\\"$").find(letter) != std::string_view::npos)
      escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

}  // namespace uenic::bench
