#include "testbench/scenario/document.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <cctype>
#include <sstream>

#include "testbench/support/source_text.hpp"
#include "tlm/config/text.hpp"

namespace uenic::testbench {
namespace {

constexpr SourceKind kScenarioSource{"a TOML scenario",
                                     "start from the example in docs/reference/scenarios.md",
                                     "describe the traffic with [[generator]] tables"};

constexpr unsigned kMostKeyParts = 16;

std::string scalar_text(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
  if (const auto* real = node.as_floating_point()) return fmt::format("{}", real->get());
  if (const auto* truth = node.as_boolean()) return truth->get() ? "true" : "false";
  std::ostringstream date_or_time;  // no key takes one, but the refusal shows it
  date_or_time << toml::toml_formatter(node);
  return date_or_time.str();
}

/// Empties `node` as it goes, so that a large file is not in memory twice.
TomlValue take_value(toml::node& node) {
  TomlValue value;
  value.line = std::max(node.source().begin.line, 1U);
  if (toml::table* table = node.as_table()) {
    value.kind = TomlValue::Kind::kTable;
    value.items.reserve(table->size());
    for (auto&& [key, member] : *table) {
      value.items.push_back(take_value(member));
      value.items.back().key = key.str();
    }
    std::ranges::stable_sort(value.items, {}, &TomlValue::line);
    table->clear();
  } else if (toml::array* array = node.as_array()) {
    value.kind = TomlValue::Kind::kList;
    value.items.reserve(array->size());
    for (toml::node& item : *array) value.items.push_back(take_value(item));
  } else {
    value.text = scalar_text(node);
  }
  return value;
}

std::size_t start_of_line(std::string_view text, std::uint32_t number) {
  std::size_t start = 0;
  for (; number > 1 && text.find('\n', start) != std::string_view::npos; --number) {
    start = text.find('\n', start) + 1;
  }
  return start;
}

bool is_toml(std::string_view text) {
  try {
    static_cast<void>(toml::parse(text));
    return true;
  } catch (const toml::parse_error&) {
    return false;
  }
}

/// The length of the string or comment that `text` starts with.
std::size_t length_of_quoted(std::string_view text) {
  if (text[0] == '#') return std::min(text.find('\n'), text.size());
  const bool is_long = text.starts_with(std::string(3, text[0]));
  const std::string_view quotes = text.substr(0, is_long ? 3 : 1);
  for (std::size_t at = quotes.size(); at < text.size(); ++at) {
    if (text[0] == '"' && text[at] == '\\') {
      ++at;
    } else if (text.substr(at).starts_with(quotes)) {  // a long one's text may end in more
      return is_long ? std::min(text.find_first_not_of(text[0], at), text.size()) : at + 1;
    }
  }
  return text.size();
}

/// The line of the first key with too many parts, which would overflow the parser's stack; or 0.
std::uint32_t line_of_deep_key(std::string_view text) {
  unsigned parts = 1;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\n' || c == '=' || c == ',') {
      parts = 1;
    } else if (c == '"' || c == '\'' || c == '#') {
      at += length_of_quoted(text.substr(at)) - 1;
    } else if (c == '.' && ++parts > kMostKeyParts) {
      return static_cast<std::uint32_t>(1 + std::ranges::count(text.substr(0, at), '\n'));
    }
  }
  return 0;
}

/// Whether this is a word or a quantity, which TOML takes only as a string.
bool needs_quotes(std::string_view value) {
  const auto is_word = [](unsigned char c) { return std::isalpha(c) != 0 || c == '%'; };
  return value.find_first_of("\"'[]{}=,") == std::string_view::npos &&
         std::any_of(value.begin(), value.end(), is_word);
}

/// The parser says what it expected. For the usual slips this says what to do.
std::string explain_syntax_error(std::string_view description, std::string_view text,
                                 std::uint32_t line_number) {
  const std::size_t start = start_of_line(text, line_number);
  const std::string line(text.substr(start, text.find('\n', start) - start));
  const std::string_view code = trim(std::string_view(line).substr(0, line.find('#')));
  const auto has = [code](std::string_view part) {
    return code.find(part) != std::string_view::npos;
  };
  if (boost::locale::conv::utf_to_utf<char>(line) != line) {  // which leaves out bad bytes
    return "the text is not UTF-8; save the file as UTF-8";
  }
  if (has("\u201C") || has("\u201D") || has("\u2018") || has("\u2019") || has("\u201E")) {
    return "TOML does not take curly quotes; write straight ones (\")";
  }
  if (has("\u00A0")) return "this line has a no-break space; write a plain one";
  const bool is_repeat = !code.empty() && is_toml(line) && is_toml(text.substr(0, start));
  if (is_repeat && (code == "[nic]" || code == "[[nic]]")) {
    return "TOML does not take nic as both a table and a list, or as two tables; write each as "
           "[[nic]], "
           "with the settings of all NICs in one that has no host";
  }
  if (is_repeat) {
    return fmt::format("{} repeats an earlier key or table; {}", in_quotes(code),
                       code.starts_with('[') ? "write a table such as [fabric] once, and each of "
                                               "a list such as [[flow]] in double brackets"
                                             : "give it once");
  }
  if (const std::size_t equals = code.find('='); equals != std::string_view::npos) {
    const std::string_view value = trim(code.substr(equals + 1));
    if (value.starts_with('"') && std::ranges::count(value, '"') == 1) {
      return fmt::format("{} has no closing quote; add it", in_quotes(value));
    }
    if (value.find(',') != std::string_view::npos &&
        value.find_first_not_of("0123456789,.") == std::string_view::npos) {
      return fmt::format(
          "{} has a comma; write a decimal point, nothing between thousands, and a list in [ ]",
          in_quotes(value));
    }
    if (needs_quotes(value)) {
      return fmt::format("{} needs quotes; write {} = \"{}\"", in_quotes(value),
                         trim(code.substr(0, equals)), value);
    }
  }
  return fmt::format(
      "{} is not TOML ({}); write [table] or key = value, with words and "
      "quantities in quotes",
      in_quotes(code), description);
}

}  // namespace

const TomlValue* TomlValue::find(std::string_view name) const {
  const auto found = std::ranges::find(items, name, &TomlValue::key);
  return found == items.end() ? nullptr : &*found;
}

const std::string& TomlValue::scalar(std::string_view what) const {
  if (kind != Kind::kScalar) {
    throw InputError(fmt::format("{} is a {}; give it a single value", what,
                                 kind == Kind::kList ? "list" : "table"));
  }
  return text;
}

Document::Document(const std::filesystem::path& path) : Document(path, kScenarioSource) {}

Document::Document(const std::filesystem::path& path, const SourceKind& kind)
    : name_(path.string()) {
  const std::string text = read_source_text(path, kind);
  if (const std::uint32_t line = line_of_deep_key(text); line != 0) {
    fail({.line = line},
         fmt::format("this key has more than {} parts; write one such as fabric.loss_rate",
                     kMostKeyParts));
  }
  try {
    toml::table table = toml::parse(text);
    root_ = take_value(table);
  } catch (const toml::parse_error& error) {
    const TomlValue place{.line = error.source().begin.line};
    fail(place, explain_syntax_error(error.description(), text, place.line));
  }
}

std::string Document::place_of(const TomlValue& value) const {
  return fmt::format("{}:{}", name_, value.line);
}

void Document::fail(const TomlValue& value, std::string_view message) const {
  throw InputError(fmt::format("{}: {}", place_of(value), message));
}

}  // namespace uenic::testbench
