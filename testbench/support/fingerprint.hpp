#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace uenic::testbench {

/// A name for these bytes: the first 32 hexadecimal digits of their SHA-256.
[[nodiscard]] std::string fingerprint_of(std::string_view bytes);

/// The same of a file of any size; none if it cannot be read.
[[nodiscard]] std::optional<std::string> fingerprint_of_file(const std::filesystem::path& path);

/// A file's bytes as they are; none if it cannot be read.
[[nodiscard]] std::optional<std::string> read_bytes(const std::filesystem::path& path);

}  // namespace uenic::testbench
