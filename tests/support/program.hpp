#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace uenic::test {

struct Outcome {
  int status = -1;  ///< the exit status; 128 plus its number for a signal
  std::string out;
  std::string err;
};

/// Runs a line of shell, in which `uenic` is the program that was built. RTL variants are cached in
/// the build folder.
Outcome run_shell(const std::string& line);

Outcome run_uenic(const std::vector<std::string>& arguments);

}  // namespace uenic::test
