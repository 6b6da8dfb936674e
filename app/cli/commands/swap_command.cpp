#include "app/cli/commands/swap_command.hpp"

#include <fmt/core.h>

#include <iostream>

#include "testbench/rtl/swap.hpp"
#include "tlm/config/input_error.hpp"

namespace uenic::app {
namespace {

testbench::Replacements replacements_of(const Arguments& arguments) {
  if (!arguments.has("replace")) {
    throw InputError("swap needs --replace BLOCK=MODULE. See uenic swap --help.");
  }
  testbench::Replacements replacements;
  for (const std::string& text : arguments.values("replace")) {
    const std::size_t equals = text.find('=');
    const std::string block = text.substr(0, equals);
    const std::string module = equals == std::string::npos ? block : text.substr(equals + 1);
    if (!replacements.emplace(block, module).second) {
      throw InputError(fmt::format("--replace: {} is named twice; name it once.", block));
    }
  }
  return replacements;
}

ExitStatus run_swap(const Arguments& arguments) {
  const testbench::Replacements replacements = replacements_of(arguments);
  const std::string out = arguments.required("out");
  const bool has_changed =
      testbench::swap_rtl(replacements, testbench::read_rtl_sources(arguments.words(), "."), out);
  std::cerr << fmt::format("{} {}\n", out, has_changed ? "is ready for --rtl" : "is up to date");
  return kDone;
}

}  // namespace

Command swap_command() {
  return {{"swap",
           "SOURCE...",
           "Makes a folder for --rtl with your modules in place of the project's. A SOURCE is a\n"
           "file, +incdir+FOLDER, +define+NAME=VALUE or -F LIST (docs/guides/own-rtl.md).",
           "uenic swap --replace ack_mask=my_ack_mask examples/own_rtl/rtl/*_pkg.sv \\\n"
           "  examples/own_rtl/rtl/{ring_rotate,my_ack_mask}.sv "
           "+incdir+examples/own_rtl/rtl/include \\\n"
           "  +define+MY_SACK_BITS=64 --out swapped",
           {{"replace", "BLOCK=MODULE", "any module, or uenic_top; may be repeated"},
            {"out", "FOLDER", "a new one, or one that swap wrote; required"}},
           /*takes_words=*/true},
          &run_swap};
}

}  // namespace uenic::app
