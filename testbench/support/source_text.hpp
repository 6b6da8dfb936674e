#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace uenic::testbench {

/// What messages say of one kind of input file.
struct SourceKind {
  std::string_view description;  ///< with its article
  std::string_view remedy_if_empty;
  std::string_view remedy_if_too_large;
};

/// A file's text, from UTF-8 or what its byte-order mark says, without that mark and with LF line
/// ends. Throws InputError if it holds none.
[[nodiscard]] std::string read_source_text(const std::filesystem::path& path,
                                           const SourceKind& kind);

}  // namespace uenic::testbench
