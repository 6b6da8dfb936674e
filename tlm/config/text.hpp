#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <sstream>
#include <string>
#include <string_view>

namespace uenic {

/// The shortest that reads back as the same number.
[[nodiscard]] std::string decimal(double value);

/// Texts and whole numbers, one after the other. The model is built without a formatting library.
template <typename... Parts>
[[nodiscard]] std::string concat(const Parts&... parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return text.str();
}

/// Without the ASCII white space at either end.
[[nodiscard]] std::string_view trim(std::string_view text);

/// Changes ASCII letters only.
[[nodiscard]] std::string lower_case(std::string_view text);

/// The 3 of `host3`, in any letter case. None unless `word` is the lower-case `prefix` and digits.
[[nodiscard]] std::optional<std::uint32_t> number_after(std::string_view prefix,
                                                        std::string_view word);

/// The user's text for a message: shortened, with control characters escaped.
[[nodiscard]] std::string printable(std::string_view text);
/// The same, in quotes.
[[nodiscard]] std::string in_quotes(std::string_view text);

/// With N for each number, decimal or hexadecimal, that is not part of a name.
[[nodiscard]] std::string without_numbers(std::string_view text);

/// The candidate that takes the fewest edits to reach; the first among equals.
[[nodiscard]] std::string_view nearest(std::string_view word,
                                       std::span<const std::string_view> candidates);

}  // namespace uenic
