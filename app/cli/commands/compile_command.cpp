#include "app/cli/commands/compile_command.hpp"

#include <fmt/format.h>

#include <iostream>

#include "testbench/support/counted.hpp"
#include "testbench/trace_text/compile_trace.hpp"

namespace uenic::app {
namespace {

ExitStatus run_compile(const Arguments& arguments) {
  const std::string out = arguments.required("out");
  const std::size_t frames = testbench::compile_trace(arguments.operand(), out);
  std::cerr << fmt::format("{} in {}\n", testbench::counted(frames, "frame"), out);
  return kDone;
}

}  // namespace

Command compile_command() {
  return {{"compile",
           "TRACE",
           "Turns a text trace into a capture. docs/reference/traces.md describes the file.",
           "uenic compile vectors/replay/demo.trace --out nic.pcap",
           {{"out", "PCAP", "the file to write, or - for standard output; required"}}},
          &run_compile};
}

}  // namespace uenic::app
