#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Numbers as people type them: `2.5us`, `400 Gb/s`, `1e3`, `4KiB`. Whole results are exact: a value
// is refused rather than rounded. Each parser throws InputError, whose text starts with `what`, the
// name of the key or option.
namespace uenic::config {

/// A bare number is nanoseconds.
[[nodiscard]] std::uint64_t parse_time_ps(std::string_view text, std::string_view what);
[[nodiscard]] std::uint64_t parse_time_ns(std::string_view text, std::string_view what);
/// The unit is required, except on zero.
[[nodiscard]] std::uint64_t parse_rate_mbps(std::string_view text, std::string_view what);
/// The unit is required, except on zero.
[[nodiscard]] std::uint64_t parse_frequency_hz(std::string_view text, std::string_view what);
/// A bare number is bytes; KB is 1000 and KiB is 1024.
[[nodiscard]] std::uint64_t parse_size_bytes(std::string_view text, std::string_view what);
/// Decimal, or hexadecimal after `0x`.
[[nodiscard]] std::uint64_t parse_integer(std::string_view text, std::string_view what);
/// Finite and not negative.
[[nodiscard]] double parse_real(std::string_view text, std::string_view what);
/// From 0 to 1, or a percentage.
[[nodiscard]] double parse_fraction(std::string_view text, std::string_view what);
/// true/false, on/off, yes/no or 1/0.
[[nodiscard]] bool parse_boolean(std::string_view text, std::string_view what);

/// Whether `word` is a unit of time or size, for a reader that has split `2.5 us` in two.
[[nodiscard]] bool is_time_or_size_unit(std::string_view word);

// Each uses the largest unit that keeps the number whole, so that parsing gives the value back.
[[nodiscard]] std::string format_time_ps(std::uint64_t ps);
[[nodiscard]] std::string format_time_ns(std::uint64_t ns);
[[nodiscard]] std::string format_rate_mbps(std::uint64_t mbps);
[[nodiscard]] std::string format_frequency_hz(std::uint64_t hz);
/// A bare number where no unit keeps it whole.
[[nodiscard]] std::string format_size_bytes(std::uint64_t bytes);
[[nodiscard]] std::string format_integer(std::uint64_t value);

}  // namespace uenic::config
