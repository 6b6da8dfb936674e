#include "app/report/json_text.hpp"

#include <fmt/core.h>

#include <boost/locale/utf.hpp>

namespace uenic::app {

std::string json_text(std::string_view text) {
  namespace utf = boost::locale::utf;
  constexpr std::string_view kEscaped = "\"\\<>&";

  std::string json = "\"";
  while (!text.empty()) {
    const char* next = text.data();
    const utf::code_point code = utf::utf_traits<char>::decode(next, text.data() + text.size());
    if (code == utf::illegal || code == utf::incomplete) {
      json += "\\ufffd";
      next = text.data() + 1;
    } else if (code < 0x20 || kEscaped.find(text.front()) != std::string_view::npos) {
      json += fmt::format("\\u{:04x}", code);
    } else {
      json.append(text.data(), next);
    }
    text.remove_prefix(static_cast<std::size_t>(next - text.data()));
  }
  return json + '"';
}

}  // namespace uenic::app
