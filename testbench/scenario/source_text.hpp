#pragma once

#include <filesystem>
#include <string>

namespace uenic::bench {

/// A scenario file's text, without a byte-order mark. Throws InputError if it holds none.
[[nodiscard]] std::string read_source_text(const std::filesystem::path& path);

}  // namespace uenic::bench
