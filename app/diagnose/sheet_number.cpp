#include "app/diagnose/sheet_number.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "tlm/config/input_error.hpp"
#include "tlm/config/text.hpp"

namespace uenic::app {
namespace {

constexpr std::string_view kMarks = ".,";
constexpr double kLargestCount = 0x1p64;

char other_mark(char mark) { return mark == '.' ? ',' : '.'; }

bool remove_unit(std::string& text, std::string_view unit) {
  if (!text.ends_with(unit)) return false;
  text = std::string(trim(std::string_view(text).substr(0, text.size() - unit.size())));
  return true;
}

/// Empty unless the groups have three digits; in India, all but the last have two.
std::string without_grouping(std::string_view whole, char separator) {
  const std::string separators{separator, ' ', '\''};
  std::string digits;
  for (std::size_t at = 0; at <= whole.size();) {
    const std::size_t end = std::min(whole.find_first_of(separators, at), whole.size());
    const std::size_t length = end - at;
    const bool is_last = end == whole.size();
    const bool fits = at == 0 ? is_last || (length >= 1 && length <= 3)
                              : length == 3 || (length == 2 && !is_last);
    if (!fits) return "";
    digits += whole.substr(at, length);
    at = end + 1;
  }
  return whole.empty() ? "0" : digits;
}

}  // namespace

SheetNumber::SheetNumber(std::string_view cell, NumberKind kind)
    : kind_(kind), digits_(lower_case(cell)) {
  // Thin spaces and the Swiss apostrophe.
  for (const std::string_view separator : {"\u202F", "\u2009", "\u2019"}) {
    for (std::size_t at = 0; (at = digits_.find(separator, at)) != std::string::npos;) {
      digits_.replace(at, separator.size(), " ");
    }
  }
  if (digits_.starts_with('+') || digits_.starts_with('\'')) digits_.erase(0, 1);
  if (kind == NumberKind::kFraction) is_percentage_ = remove_unit(digits_, "%");
  if (kind != NumberKind::kGbps) return;
  for (const std::string_view unit : {"gbps", "gb/s", "gbit/s", "gbe", "g"}) {
    if (remove_unit(digits_, unit)) break;
  }
}

bool SheetNumber::reads_both_ways() const {
  const std::size_t at = digits_.find_first_not_of("0123456789");
  return kind_ != NumberKind::kFraction && at >= 1 && at <= 3 && digits_[0] != '0' &&
         digits_.size() == at + 4 && kMarks.find(digits_[at]) != std::string_view::npos &&
         digits_.find_first_not_of("0123456789", at + 1) == std::string::npos;
}

std::optional<char> SheetNumber::decimal_mark() const {
  const std::size_t last = digits_.find_last_of(kMarks);
  if (last == std::string::npos) return std::nullopt;
  const char mark = digits_[last];
  if (!reads_both_ways()) return digits_.find(mark) == last ? mark : other_mark(mark);
  if (kind_ == NumberKind::kCount && !digits_.ends_with("000")) return other_mark(mark);
  return std::nullopt;
}

double SheetNumber::value(std::optional<char> file_mark) const {
  if (digits_.empty()) throw InputError("is empty; write 0 if the port has no such counter");
  const std::optional<char> mark = reads_both_ways() && file_mark ? file_mark : decimal_mark();
  if (!mark && reads_both_ways()) {
    const std::string before = digits_.substr(0, digits_.size() - 4);
    throw InputError(
        fmt::format("is ambiguous: its mark may separate thousands or decimals, and the other "
                    "numbers do not settle which; write {0}{1}, or {0} with at most two decimals",
                    before, digits_.substr(before.size() + 1)));
  }
  const char point = mark.value_or('.');
  const std::size_t end = std::min(digits_.find_first_of({point, 'e'}), digits_.size());
  std::string plain = without_grouping(std::string_view(digits_).substr(0, end), other_mark(point));
  if (!plain.empty()) plain += digits_.substr(end);
  std::ranges::replace(plain, point, '.');

  double number = 0;
  const char* const stop = plain.data() + plain.size();
  const auto [reached, error] = std::from_chars(plain.data(), stop, number);
  const bool has_digit_first = digits_.find_first_of("0123456789") < digits_.find('e');
  if (error != std::errc() || reached != stop || !has_digit_first) {
    throw InputError(
        "is no number; write the counter's value, or leave it empty if it is not known");
  }
  if (number < 0) {
    throw InputError("is negative; if the counter was cleared or wrapped, export it again");
  }
  if (number > kLargestCount) throw InputError("is beyond 64 bits; export the counter again");
  if (kind_ == NumberKind::kCount && number != std::floor(number)) {
    throw InputError("is not whole; give a count, not a rate, and one decimal mark for the file");
  }
  return number;
}

}  // namespace uenic::app
