#include "tlm/config/quantity.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <numeric>
#include <span>

#include "tlm/config/input_error.hpp"
#include "tlm/config/text.hpp"

namespace uenic::config {
namespace {

constexpr std::uint64_t kKilo = 1000;
constexpr std::uint64_t kMega = kKilo * kKilo;
constexpr std::uint64_t kGiga = kKilo * kMega;
constexpr std::uint64_t kTera = kKilo * kGiga;

struct Unit {
  std::string_view name;
  std::uint64_t factor;
};

// Lower case, in picoseconds, bits a second, hertz and bytes. The empty name is a bare number's.
// clang-format off
constexpr auto kTimeUnits = std::to_array<Unit>({
    {"ps", 1},
    {"", kKilo}, {"ns", kKilo}, {"nsec", kKilo},
    {"us", kMega}, {"usec", kMega}, {"\xC2\xB5s", kMega}, {"\xCE\xBCs", kMega},  // micro sign, mu
    {"ms", kGiga}, {"msec", kGiga},
    {"s", kTera}, {"sec", kTera}, {"min", 60 * kTera}, {"h", 3600 * kTera}});
constexpr auto kRateUnits = std::to_array<Unit>({
    {"bps", 1}, {"b/s", 1}, {"bit/s", 1},
    {"kbps", kKilo}, {"kb/s", kKilo}, {"kbit/s", kKilo}, {"kbit", kKilo}, {"k", kKilo},
    {"mbps", kMega}, {"mb/s", kMega}, {"mbit/s", kMega}, {"mbit", kMega}, {"m", kMega},
    {"gbps", kGiga}, {"gb/s", kGiga}, {"gbit/s", kGiga}, {"gbit", kGiga}, {"g", kGiga},
    {"tbps", kTera}, {"tb/s", kTera}, {"tbit/s", kTera}, {"tbit", kTera}, {"t", kTera}});
constexpr auto kFrequencyUnits = std::to_array<Unit>({
    {"hz", 1}, {"khz", kKilo}, {"mhz", kMega}, {"ghz", kGiga}});
constexpr auto kSizeUnits = std::to_array<Unit>({
    {"", 1}, {"b", 1}, {"byte", 1}, {"bytes", 1},
    {"kb", kKilo}, {"mb", kMega}, {"gb", kGiga}, {"tb", kTera}, {"pb", kKilo * kTera},
    {"kib", 1ULL << 10}, {"mib", 1ULL << 20}, {"gib", 1ULL << 30}, {"tib", 1ULL << 40}});
// clang-format on
constexpr auto kNoUnits = std::to_array<Unit>({{"", 1}});

constexpr std::string_view kTimeHint = "write a time in ps, ns, us, ms or s, such as 2.5us";

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// One value's text, split into an exact decimal number and a unit.
class Quantity {
 public:
  Quantity(std::string_view text, std::string_view what, std::string_view hint)
      : text_(trim(text)), what_(what), hint_(hint), rest_(text_) {
    if (text_.find(',') != std::string_view::npos) {
      fail("has a comma", "write a decimal point, and nothing between thousands");
    }
    if (take('-')) fail("is negative", hint_);
    take('+');
    digits_ = take_digits();
    if (take('.')) {
      const std::string fraction = take_digits();
      digits_ += fraction;
      exponent_ = -static_cast<std::int64_t>(fraction.size());
    }
    if (digits_.empty()) fail("is not a number", hint_);
    take_exponent();
    for (; digits_.size() > 1 && digits_.back() == '0'; ++exponent_) digits_.pop_back();
  }

  [[nodiscard]] std::string_view unit() const { return trim(rest_); }

  /// The value in steps of `step` base units, a power of ten that messages call `step_name`.
  [[nodiscard]] std::uint64_t whole(std::span<const Unit> units, std::uint64_t step = 1,
                                    std::string_view step_name = "") const {
    if (digits_ == "0" && unit().empty()) return 0;
    std::uint64_t factor = unit_factor(units);
    std::uint64_t value = 0;
    if (std::from_chars(digits_.data(), digits_.data() + digits_.size(), value).ec != std::errc()) {
      fail("has too many digits", hint_);
    }
    if (value == 0) return 0;

    // Dividing before multiplying keeps every result that fits in 64 bits from overflowing.
    const auto divide = [&](std::uint64_t divisor) {
      const std::uint64_t common = std::gcd(factor, divisor);
      factor /= common;
      if (value % (divisor / common) != 0) {
        fail(concat("is not a whole number", step_name.empty() ? "" : " of ", step_name),
             "round it");
      }
      value /= divisor / common;
    };
    const auto multiply = [&](std::uint64_t by) {
      if (__builtin_mul_overflow(value, by, &value)) fail("is too large", hint_);
    };
    std::int64_t exponent = exponent_;
    for (; step > 1; step /= 10) --exponent;
    for (; exponent < 0; ++exponent) divide(10);
    for (; exponent > 0; --exponent) multiply(10);
    multiply(factor);
    return value;
  }

  [[nodiscard]] double real(bool may_be_percent = false) const {
    const bool percent = may_be_percent && unit() == "%";
    if (!percent && !unit().empty()) fail("is not a plain number", hint_);
    const std::string plain = concat(digits_, "e", exponent_ - (percent ? 2 : 0));
    double value = 0;
    if (std::from_chars(plain.data(), plain.data() + plain.size(), value).ec != std::errc()) {
      fail("is out of range", hint_);
    }
    return value;
  }

  [[noreturn]] void fail(std::string_view cause, std::string_view remedy) const {
    throw InputError(concat(what_, ": ", in_quotes(text_), " ", cause, "; ", remedy));
  }

 private:
  bool take(char c) {
    const bool found = rest_.starts_with(c);
    if (found) rest_.remove_prefix(1);
    return found;
  }

  /// An underscore may stand between two digits, as in 10_000.
  std::string take_digits() {
    std::string digits;
    while (!rest_.empty() && is_digit(rest_[0])) {
      digits += rest_[0];
      rest_.remove_prefix(rest_.size() > 2 && rest_[1] == '_' && is_digit(rest_[2]) ? 2 : 1);
    }
    return digits;
  }

  void take_exponent() {
    if (!take('e') && !take('E')) return;
    const bool negative = !take('+') && take('-');
    const std::string digits = take_digits();
    if (digits.empty()) fail("is not a number", hint_);
    if (digits.size() > 3) fail("is out of range", hint_);
    exponent_ += negative ? -std::stoi(digits) : std::stoi(digits);
  }

  [[nodiscard]] std::uint64_t unit_factor(std::span<const Unit> units) const {
    const std::string name = lower_case(unit());
    for (const Unit& known : units) {
      if (known.name == name) return known.factor;
    }
    if (name.empty()) fail("has no unit", hint_);
    if (units.size() == 1 || name[0] == '.' || is_digit(name[0])) fail("is not a number", hint_);
    fail("has an unknown unit", hint_);
  }

  std::string_view text_;
  std::string_view what_;
  std::string_view hint_;
  std::string_view rest_;
  std::string digits_;  // the value is digits_ * 10^exponent_
  std::int64_t exponent_ = 0;
};

/// `names` go up in thousands.
std::string format_in_largest_unit(std::uint64_t value, std::span<const std::string_view> names) {
  std::size_t unit = 0;
  for (; value != 0 && value % kKilo == 0 && unit + 1 < names.size(); ++unit) value /= kKilo;
  return concat(value, names[unit]);
}

}  // namespace

std::uint64_t parse_time_ps(std::string_view text, std::string_view what) {
  return Quantity(text, what, kTimeHint).whole(kTimeUnits, 1, "picoseconds");
}

std::uint64_t parse_time_ns(std::string_view text, std::string_view what) {
  return Quantity(text, what, kTimeHint).whole(kTimeUnits, kKilo, "nanoseconds");
}

std::uint64_t parse_rate_mbps(std::string_view text, std::string_view what) {
  const Quantity rate(text, what, "write a rate in Mbps, Gbps or Tbps, such as 400Gbps");
  if (rate.unit().ends_with("Bps") || rate.unit().ends_with("B/s")) {
    rate.fail("reads as bytes a second", "write bits a second with a small b, such as 400Gbps");
  }
  return rate.whole(kRateUnits, kMega, "Mbps");
}

std::uint64_t parse_frequency_hz(std::string_view text, std::string_view what) {
  return Quantity(text, what, "write a frequency in MHz or GHz, such as 1GHz")
      .whole(kFrequencyUnits, 1, "hertz");
}

std::uint64_t parse_size_bytes(std::string_view text, std::string_view what) {
  const Quantity size(text, what, "write a size in B, KB, MB, GB, KiB, MiB or GiB, such as 4KiB");
  for (const std::string_view bits : {"Kb", "Mb", "Gb", "Tb", "Pb"}) {
    if (size.unit() == bits) size.fail("reads as bits", "write bytes with a capital B");
  }
  return size.whole(kSizeUnits, 1, "bytes");
}

std::uint64_t parse_integer(std::string_view text, std::string_view what) {
  const Quantity number(text, what, "write a whole number, such as 256 or 0x100");
  std::string hex = lower_case(trim(text));
  if (!hex.starts_with("0x")) return number.whole(kNoUnits);

  std::erase(hex, '_');
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(hex.data() + 2, hex.data() + hex.size(), value, 16);
  if (error != std::errc() || *end != '\0') {
    number.fail("is not a hexadecimal number", "write 1 to 16 of 0-9 and a-f after 0x");
  }
  return value;
}

double parse_real(std::string_view text, std::string_view what) {
  return Quantity(text, what, "write a number, such as 1.5").real();
}

double parse_fraction(std::string_view text, std::string_view what) {
  constexpr std::string_view kHint = "write 0 to 1, or a percentage such as \"5%\"";
  const Quantity number(text, what, kHint);
  const double value = number.real(/*may_be_percent=*/true);
  if (value > 1) number.fail("is out of range", kHint);
  return value;
}

bool parse_boolean(std::string_view text, std::string_view what) {
  const std::string word = lower_case(trim(text));
  if (word == "true" || word == "on" || word == "yes" || word == "1") return true;
  if (word == "false" || word == "off" || word == "no" || word == "0") return false;
  throw InputError(
      concat(what, ": ", in_quotes(text), " is not a truth value; write true or false"));
}

bool is_time_or_size_unit(std::string_view word) {
  const auto matches = [name = lower_case(word)](const Unit& unit) { return unit.name == name; };
  return std::any_of(kTimeUnits.begin(), kTimeUnits.end(), matches) ||
         std::any_of(kSizeUnits.begin(), kSizeUnits.end(), matches);
}

std::string format_time_ps(std::uint64_t ps) {
  return ps % kKilo == 0 ? format_time_ns(ps / kKilo) : concat(ps, "ps");
}

std::string format_time_ns(std::uint64_t ns) {
  return format_in_largest_unit(ns, std::to_array<std::string_view>({"ns", "us", "ms", "s"}));
}

std::string format_rate_mbps(std::uint64_t mbps) {
  return format_in_largest_unit(mbps, std::to_array<std::string_view>({"Mbps", "Gbps", "Tbps"}));
}

std::string format_frequency_hz(std::uint64_t hz) {
  return format_in_largest_unit(hz, std::to_array<std::string_view>({"Hz", "kHz", "MHz", "GHz"}));
}

std::string format_size_bytes(std::uint64_t bytes) {
  return format_in_largest_unit(
      bytes, std::to_array<std::string_view>({"", "KB", "MB", "GB", "TB", "PB"}));
}

std::string format_integer(std::uint64_t value) { return std::to_string(value); }

}  // namespace uenic::config
