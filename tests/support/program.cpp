#include "tests/support/program.hpp"

#include <sys/wait.h>

#include <cstdlib>

#include "testbench/support/shell_quote.hpp"
#include "tests/support/files.hpp"

namespace uenic::test {

using testbench::shell_quote;

Outcome run_shell(const std::string& line) {
  const TempDir folder;
  const std::string build = shell_quote(UENIC_BINARY_DIR);
  const std::string command = "export PATH=" + build + ":\"$PATH\" UENIC_CACHE=" + build +
                              "/variants; (" + line + ") </dev/null >" +
                              shell_quote((folder / "out").string()) + " 2>" +
                              shell_quote((folder / "err").string());
  const int status = std::system(command.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          read_file(folder / "out"), read_file(folder / "err")};
}

Outcome run_uenic(const std::vector<std::string>& arguments) {
  std::string line = "uenic";
  for (const std::string& argument : arguments) line += ' ' + shell_quote(argument);
  return run_shell(line);
}

}  // namespace uenic::test
