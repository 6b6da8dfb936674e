#pragma once

#include <fmt/compile.h>
#include <fmt/format.h>

#include <array>
#include <cstdint>
#include <string_view>

#include "app/decode/decode_options.hpp"

namespace uenic::app {

/// Appends `,"key":value` or ` key=value` to a line. Keys and texts must need no escaping.
class FieldWriter {
 public:
  FieldWriter(fmt::memory_buffer& line, DecodeFormat format)
      : line_(line), is_json_(format == DecodeFormat::kJsonl) {}

  void number(std::string_view key, std::int64_t value) {
    begin(key);
    const fmt::format_int digits(value);
    line_.append(digits.data(), digits.data() + digits.size());
  }

  void text(std::string_view key, std::string_view value) {
    begin(key);
    if (is_json_) line_.push_back('"');
    line_.append(value);
    if (is_json_) line_.push_back('"');
  }

  /// As a string, because many JSON readers round numbers to 53 bits.
  void hex64(std::string_view key, std::uint64_t value) {
    std::array<char, 18> digits{};
    fmt::format_to(digits.data(), FMT_COMPILE("0x{:016x}"), value);
    text(key, {digits.data(), digits.size()});
  }

 private:
  void begin(std::string_view key) {
    line_.append(std::string_view(is_json_ ? ",\"" : " "));
    line_.append(key);
    line_.append(std::string_view(is_json_ ? "\":" : "="));
  }

  fmt::memory_buffer& line_;
  bool is_json_;
};

}  // namespace uenic::app
