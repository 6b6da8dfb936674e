// libFuzzer's entry points. It ignores options with two dashes, so these are ours:
//   --list                          prints the targets, and their runs
//   --target=NAME [--seeds=FOLDER]  picks one, and writes its seeds there

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <span>

#include "tests/fuzz/target.hpp"

namespace uenic::fuzz {
namespace {

Target chosen_target;

std::optional<std::string_view> value_of(std::string_view option, std::span<char*> arguments) {
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(option)) return argument.substr(option.size());
  }
  return std::nullopt;
}

void write_seeds(const Target& target, const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  int written = 0;
  for (const std::string& seed : target.seeds()) {
    target.run(seed);  // one that is refused would leave most of the parser out of reach
    std::ofstream(folder / fmt::format("seed-{:04}", written++), std::ios::binary) << seed;
  }
  require(written != 0, "the target has seeds");
}

void choose_target(std::span<char*> arguments) {
  std::vector<Target> targets;
  for (const auto& group :
       {binary_targets(), text_targets(), firmware_targets(), regression_targets()}) {
    targets.insert(targets.end(), group.begin(), group.end());
  }
  if (value_of("--list", arguments)) {
    for (const Target& target : targets) fmt::print("{} {}\n", target.name, target.runs);
    std::exit(0);
  }
  const auto name = value_of("--target=", arguments);
  const auto found = std::find_if(targets.begin(), targets.end(),
                                  [&](const Target& target) { return target.name == name; });
  if (found == targets.end()) {
    fmt::print(stderr, "uenic_fuzz: give --target=NAME, with a name that --list prints\n");
    std::exit(2);
  }
  chosen_target = *found;
  if (const auto folder = value_of("--seeds=", arguments)) write_seeds(chosen_target, *folder);
}

}  // namespace
}  // namespace uenic::fuzz

// NOLINTBEGIN(readability-identifier-naming,readability-non-const-parameter)
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  uenic::fuzz::choose_target({*argv, static_cast<std::size_t>(*argc)});
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    uenic::fuzz::chosen_target.run({reinterpret_cast<const char*>(data), size});
  } catch (const uenic::InputError& error) {
    uenic::fuzz::require(*error.what() != '\0', "a refusal says why");
  }
  return 0;
}
// NOLINTEND(readability-identifier-naming,readability-non-const-parameter)

// libsystemc does not load without it. Only its main() would call it, and libFuzzer's replaces
// that.
extern "C" int sc_main(int /*argc*/, char** /*argv*/) { std::abort(); }
