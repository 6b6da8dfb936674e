#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "testbench/support/source_text.hpp"
#include "tlm/config/input_error.hpp"

namespace uenic::testbench {

/// A TOML value. Every scalar is text, so that it is read just as the value of a --set is.
struct TomlValue {
  enum class Kind : std::uint8_t { kScalar, kList, kTable };

  Kind kind = Kind::kScalar;
  std::uint32_t line = 1;
  std::string key;               ///< in the table that holds it
  std::string text;              ///< of a scalar
  std::vector<TomlValue> items;  ///< of a list or a table, in file order

  /// Null if this table has no such key.
  [[nodiscard]] const TomlValue* find(std::string_view name) const;
  /// The text. Throws InputError, which starts with `what`, for a list or a table.
  [[nodiscard]] const std::string& scalar(std::string_view what) const;
};

/// A parsed TOML file, and the places in it that messages name.
class Document {
 public:
  /// Throws InputError.
  Document(const std::filesystem::path& path, const SourceKind& kind);
  /// Of a scenario.
  explicit Document(const std::filesystem::path& path);

  [[nodiscard]] const TomlValue& root() const { return root_; }
  /// What the paths in the file are relative to.
  [[nodiscard]] std::filesystem::path folder() const {
    return std::filesystem::path(name_).parent_path();
  }

  /// "FILE:LINE".
  [[nodiscard]] std::string place_of(const TomlValue& value) const;

  [[noreturn]] void fail(const TomlValue& value, std::string_view message) const;

  /// Calls `read`, and adds the place of `value` to an InputError from it.
  template <typename Read>
  auto at(const TomlValue& value, const Read& read) const {
    try {
      return read();
    } catch (const InputError& error) {
      fail(value, error.what());
    }
  }

 private:
  std::string name_;
  TomlValue root_;
};

}  // namespace uenic::testbench
