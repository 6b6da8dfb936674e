#include "tlm/config/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

namespace uenic {
namespace {

/// Levenshtein distance, one row at a time.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replace = diagonal + (c == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replace, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

bool is_utf8_continuation(char c) { return (static_cast<unsigned char>(c) & 0xC0) == 0x80; }

}  // namespace

std::string decimal(double value) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value,
                                       std::chars_format::general)
                             .ptr};
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n\f\v";
  const std::size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::optional<std::uint32_t> number_after(std::string_view prefix, std::string_view word) {
  if (!lower_case(word).starts_with(prefix)) return std::nullopt;
  const char* const end = word.data() + word.size();
  std::uint32_t number = 0;
  const auto [stop, error] = std::from_chars(word.data() + prefix.size(), end, number);
  if (error != std::errc() || stop != end) return std::nullopt;
  return number;
}

std::string printable(std::string_view text) {
  constexpr std::size_t kMaxShownBytes = 60;
  std::size_t shown = std::min(text.size(), kMaxShownBytes);
  while (shown > 0 && shown < text.size() && is_utf8_continuation(text[shown])) --shown;

  constexpr std::string_view kHex = "0123456789abcdef";
  std::string safe;
  for (const char c : text.substr(0, shown)) {
    const auto byte = static_cast<unsigned char>(c);
    safe += byte < 0x20 || byte == 0x7F ? std::string{'\\', 'x', kHex[byte / 16], kHex[byte % 16]}
                                        : std::string(1, c);
  }
  return shown < text.size() ? safe + "..." : safe;
}

std::string in_quotes(std::string_view text) { return concat("'", printable(text), "'"); }

std::string without_numbers(std::string_view text) {
  const auto is_in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  std::string shape;
  while (!text.empty()) {
    const auto word =
        static_cast<std::size_t>(std::ranges::find_if_not(text, is_in_word) - text.begin());
    const std::string_view piece = text.substr(0, std::max<std::size_t>(word, 1));
    shape += std::isdigit(static_cast<unsigned char>(piece[0])) != 0 ? "N" : piece;
    text.remove_prefix(piece.size());
  }
  return shape;
}

std::string_view nearest(std::string_view word, std::span<const std::string_view> candidates) {
  std::string_view best;
  std::size_t least = std::numeric_limits<std::size_t>::max();
  for (const std::string_view candidate : candidates) {
    const std::size_t distance = edit_distance(word, candidate);
    if (distance < least) {
      least = distance;
      best = candidate;
    }
  }
  return best;
}

}  // namespace uenic
