#include "testbench/rtl/verilog_tokens.hpp"

#include <algorithm>
#include <cctype>

namespace uenic::testbench {

std::vector<std::string_view> verilog_tokens(std::string_view text) {
  const auto in_word = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '$' || letter == '\'';
  };
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    std::size_t length = 1;
    if (text.starts_with("//")) {
      length = text.find('\n');
    } else if (text.starts_with("/*")) {
      length = std::min(text.find("*/", 2), text.size()) + 2;
    } else if (text.starts_with('"')) {
      while (length < text.size() && text[length] != '"' && text[length] != '\n')
        length += text[length] == '\\' ? 2U : 1U;
      ++length;
    } else if (std::isspace(static_cast<unsigned char>(text.front())) == 0) {
      const auto word = std::ranges::find_if_not(text, in_word) - text.begin();
      length = std::max<std::size_t>(static_cast<std::size_t>(word), 1);
      tokens.push_back(text.substr(0, length));
    }
    text.remove_prefix(std::min(length, text.size()));
  }
  return tokens;
}

std::set<std::string_view> declared_names(std::span<const std::string_view> tokens,
                                          std::initializer_list<std::string_view> keywords) {
  std::set<std::string_view> names;
  bool is_name = false;
  for (const std::string_view token : tokens) {
    if (token == "automatic" || token == "static") continue;
    if (is_name) names.insert(token);
    is_name = std::ranges::count(keywords, token) != 0;
  }
  return names;
}

}  // namespace uenic::testbench
