#include "testbench/support/forked.hpp"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <iostream>

#include "tlm/config/input_error.hpp"

namespace uenic::testbench {
namespace {

constexpr int kRefusedInput = 2;

// NOLINTNEXTLINE(bugprone-exception-escape): any other exception must end the child here
[[noreturn]] void be_child(const std::function<std::string()>& work, int pipe_end) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  std::string text;
  int status = 0;
  try {
    text = work();
  } catch (const InputError& error) {
    text = error.what();
    status = kRefusedInput;
  }
  std::FILE* const out = fdopen(pipe_end, "w");
  const bool is_sent = out != nullptr &&
                       std::fwrite(text.data(), 1, text.size(), out) == text.size() &&
                       std::fclose(out) == 0;
  _exit(is_sent ? status : 1);
}

}  // namespace

std::string call_forked(const std::function<std::string()>& work) {
  std::cout.flush();
  std::array<int, 2> ends{};
  const pid_t child = pipe(ends.data()) == 0 ? fork() : -1;
  if (child < 0) {
    throw InputError(fmt::format("no process can be started for a run: {}", std::strerror(errno)));
  }
  close(ends[child == 0 ? 0 : 1]);
  if (child == 0) be_child(work, ends[1]);

  std::string text;
  std::array<char, 1 << 16> block{};
  for (ssize_t bytes = 0; (bytes = read(ends[0], block.data(), block.size())) > 0;) {
    text.append(block.data(), static_cast<std::size_t>(bytes));
  }
  close(ends[0]);
  int status = 0;
  waitpid(child, &status, 0);
  if (!WIFEXITED(status)) {
    throw InputError(fmt::format("a run was ended by a signal ({}). Is there enough memory?",
                                 strsignal(WTERMSIG(status))));
  }
  if (WEXITSTATUS(status) == 0) return text;
  throw InputError(WEXITSTATUS(status) == kRefusedInput && !text.empty()
                       ? text
                       : "a run's results were cut short");
}

}  // namespace uenic::testbench
