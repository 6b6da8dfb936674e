#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tlm/config/input_error.hpp"
#include "tlm/config/quantity.hpp"

// Keys that are read from text and written back, for settings and scenarios alike.
namespace uenic::config {

/// One key, bound to the member that it stands for. `set` throws InputError, and then changes
/// nothing.
struct Field {
  std::string_view key;
  std::function<void(std::string_view)> set;
  std::function<std::string()> get;
};

/// Values that are each allowed, but not together.
class Contradiction : public InputError {
 public:
  Contradiction(std::vector<std::string_view> keys, const std::string& message)
      : InputError(message), keys_(std::move(keys)) {}

  [[nodiscard]] const std::vector<std::string_view>& keys() const { return keys_; }

 private:
  std::vector<std::string_view> keys_;
};

/// How a whole quantity is read and written.
struct Notation {
  std::uint64_t (*parse)(std::string_view text, std::string_view what);
  std::string (*format)(std::uint64_t value);
};

inline constexpr Notation kAsInteger{parse_integer, format_integer};
inline constexpr Notation kAsSize{parse_size_bytes, format_size_bytes};
inline constexpr Notation kAsTimeNs{parse_time_ns, format_time_ns};
inline constexpr Notation kAsTimePs{parse_time_ps, format_time_ps};
inline constexpr Notation kAsRate{parse_rate_mbps, format_rate_mbps};
inline constexpr Notation kAsFrequency{parse_frequency_hz, format_frequency_hz};

[[noreturn]] void refuse_value(std::string_view key, std::string_view text, std::string_view cause,
                               std::string_view remedy);

[[nodiscard]] std::uint64_t parse_within(std::string_view key, std::string_view text,
                                         Notation notation, std::uint64_t min, std::uint64_t max);

/// The position of `text` among `names`.
std::size_t parse_choice(std::string_view key, std::string_view text,
                         std::span<const std::string_view> names);

template <std::unsigned_integral Whole>
Field whole_field(std::string_view key, Whole& member, Notation notation, std::uint64_t min,
                  std::uint64_t max) {
  return {key,
          [=, &member](std::string_view text) {
            member = static_cast<Whole>(parse_within(key, text, notation, min, max));
          },
          [=, &member] { return notation.format(member); }};
}

/// A quantity that the program works out unless the user gives it.
struct Automatic {
  std::uint32_t value = 0;
  bool is_auto = true;

  void fit(std::uint64_t derived) {
    if (is_auto) value = static_cast<std::uint32_t>(derived);
  }
};

/// Lets the field of `value` also take `auto`, which sets it to `auto_value`.
Field or_auto(const Field& given, std::uint32_t& value, bool& is_auto, std::uint32_t auto_value);
/// It also takes `auto`.
Field automatic_field(std::string_view key, Automatic& member, Notation notation, std::uint64_t min,
                      std::uint64_t max);

/// `names` are those of the member's values, in order from 0.
template <typename Enum>
Field choice_field(std::string_view key, Enum& member, const std::vector<std::string_view>& names) {
  return {key,
          [=, &member](std::string_view text) {
            member = static_cast<Enum>(parse_choice(key, text, names));
          },
          [=, &member] { return std::string(names[static_cast<std::size_t>(member)]); }};
}

Field boolean_field(std::string_view key, bool& member);
Field power_of_two_field(std::string_view key, std::uint32_t& member, std::uint32_t min,
                         std::uint32_t max);
Field factor_field(std::string_view key, double& member, double min, double max);
/// As the frequency that is shortest to write.
[[nodiscard]] std::string format_clock_period_ps(std::uint32_t period_ps);
/// It is written as a frequency.
Field clock_field(std::string_view key, std::uint32_t& period_ps, std::uint64_t min_hz,
                  std::uint64_t max_hz);
/// Any number but that of UDP or of an IPv6 extension header.
Field ip_protocol_field(std::string_view key, std::uint32_t& member, std::uint32_t min,
                        std::uint32_t max);
/// From 0 to 1.
Field fraction_field(std::string_view key, double& member);

/// Null if there is none.
[[nodiscard]] const Field* find_field(std::span<const Field> fields, std::string_view key);

/// The key that was most likely meant. One with no section is also compared with the names alone:
/// `mtu` is nearest to `nic.mtu`.
[[nodiscard]] std::string_view nearest_key(std::string_view key, std::span<const Field> fields);

struct SettingText {
  std::string key;
  std::string value;
};

/// Splits `KEY=VALUE`, or throws InputError. The key comes in lower case, the value without quotes.
[[nodiscard]] SettingText split_assignment(std::string_view assignment);

[[nodiscard]] std::vector<SettingText> list_fields(std::span<const Field> fields);

}  // namespace uenic::config
