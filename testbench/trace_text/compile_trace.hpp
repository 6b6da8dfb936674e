#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace uenic::testbench {

/// By its name.
[[nodiscard]] bool is_text_trace(const std::filesystem::path& file);

/// Throws InputError.
[[nodiscard]] std::string read_trace_text(const std::filesystem::path& file);

/// Compiles a text trace (docs/reference/traces.md) to nanosecond pcap and returns the number of
/// frames. Either path may be "-", for standard input or output. Throws InputError, naming the file
/// and line, and then leaves no new file behind.
std::size_t compile_trace(const std::filesystem::path& source_path,
                          const std::filesystem::path& pcap_path);

}  // namespace uenic::testbench
