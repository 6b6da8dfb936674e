#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace uenic::app {

enum class NumberKind : std::uint8_t { kCount, kFraction, kGbps };

/// A cell's number as a spreadsheet of any country writes it: 1,234.5 or 1.234,5 or 1 234,5.
class SheetNumber {
 public:
  SheetNumber(std::string_view cell, NumberKind kind);

  /// Which of '.' and ',' the file has as its decimal mark, if this cell alone shows that.
  [[nodiscard]] std::optional<char> decimal_mark() const;
  [[nodiscard]] bool is_percentage() const { return is_percentage_; }

  /// `file_mark` settles a cell such as 12.000. Throws InputError, whose text follows the cell's.
  [[nodiscard]] double value(std::optional<char> file_mark) const;

 private:
  /// Whether its only mark stands where a thousands separator could.
  [[nodiscard]] bool reads_both_ways() const;

  NumberKind kind_;
  std::string digits_;  ///< with points, commas and an exponent, but no unit
  bool is_percentage_ = false;
};

}  // namespace uenic::app
