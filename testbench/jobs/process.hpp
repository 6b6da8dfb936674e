#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace uenic::bench {

/// This program's file, for jobs that call it.
[[nodiscard]] std::filesystem::path own_program();

/// As a shell would find it.
[[nodiscard]] std::optional<std::filesystem::path> find_program(std::string_view name);

/// Runs a shell script and returns its exit status, calling `meanwhile` a few times a second. The
/// script gets SIGTERM if this process dies, in whatever way.
int run_script(const std::filesystem::path& script, const std::function<void()>& meanwhile);

}  // namespace uenic::bench
