#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace uenic::testbench {

/// This program's file, for jobs that call it.
[[nodiscard]] std::filesystem::path own_program();

/// Whether it is on the PATH.
[[nodiscard]] bool has_program(const std::string& name);

/// Returns the exit status, calling `meanwhile` a few times a second. The shell gets SIGTERM if
/// this process dies, in whatever way.
int run_shell_line(const std::string& line, const std::function<void()>& meanwhile = {});

}  // namespace uenic::testbench
