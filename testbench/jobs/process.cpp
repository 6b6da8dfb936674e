#include "testbench/jobs/process.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <iostream>
#include <sstream>
#include <thread>

#include "testbench/support/input_error.hpp"

namespace uenic::bench {

std::filesystem::path own_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

std::optional<std::filesystem::path> find_program(std::string_view name) {
  const auto runs = [](const std::filesystem::path& file) {
    std::error_code ignored;
    return is_regular_file(file, ignored) && access(file.c_str(), X_OK) == 0;
  };
  if (name.find('/') != std::string_view::npos) {
    return runs(name) ? std::optional(std::filesystem::absolute(name)) : std::nullopt;
  }
  const char* const path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "/usr/bin:/bin");
  for (std::string folder; std::getline(folders, folder, ':');) {
    const std::filesystem::path file = std::filesystem::path(folder) / name;
    if (runs(file)) return absolute(file);
  }
  return std::nullopt;
}

int run_script(const std::filesystem::path& script, const std::function<void()>& meanwhile) {
  constexpr int kCannotRun = 127;
  constexpr int kSignalled = 128;
  std::cout.flush();
  const pid_t child = fork();
  if (child < 0) {
    throw InputError(fmt::format("no process can be started: {}", std::strerror(errno)));
  }
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    execl("/bin/sh", "sh", script.c_str(), nullptr);
    _exit(kCannotRun);
  }
  int status = 0;
  for (unsigned naps = 1; waitpid(child, &status, WNOHANG) == 0; ++naps) {
    std::this_thread::sleep_for(std::chrono::milliseconds(25));
    if (naps % 10 == 0) meanwhile();
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : kSignalled + WTERMSIG(status);
}

}  // namespace uenic::bench
