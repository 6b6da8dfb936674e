#include "testbench/cli/commands.hpp"

#include <fmt/format.h>

#include <iostream>

#include "testbench/cli/bench_command.hpp"
#include "testbench/cli/check_command.hpp"
#include "testbench/cli/compare_command.hpp"
#include "testbench/cli/control_commands.hpp"
#include "testbench/cli/diagnose_command.hpp"
#include "testbench/cli/messages.hpp"
#include "testbench/cli/regress_command.hpp"
#include "testbench/cli/replay_command.hpp"
#include "testbench/cli/run_command.hpp"
#include "testbench/cli/stress_command.hpp"
#include "testbench/cli/swap_command.hpp"
#include "testbench/cli/sweep_command.hpp"
#include "testbench/cli/synth_command.hpp"
#include "testbench/decode/decode.hpp"
#include "testbench/support/input_error.hpp"
#include "testbench/support/text.hpp"
#include "testbench/trace_text/compile_trace.hpp"

namespace uenic::bench {
namespace {

ExitStatus run_decode(const Arguments& arguments) {
  const std::string format = lower_case(arguments.value("format").value_or("table"));
  if (format != "table" && format != "jsonl") {
    throw InputError(fmt::format("--format: {} is neither jsonl nor table.", in_quotes(format)));
  }
  const RunOptions run = arguments.run_options(Engine::kTlm);
  const DecodeResult result =
      decode(arguments.operand(), run,
             {.format = format == "table" ? DecodeFormat::kTable : DecodeFormat::kJsonl,
              .all_fields = arguments.has("all-fields"),
              .timestamps = arguments.has("timestamps")},
             std::cout);
  std::cout.flush();
  if (result.warning) warn(*result.warning);
  std::cerr << result.counts.summary() << '\n';
  if (run.engine == Engine::kCosim) std::cerr << lockstep_line(result) << '\n';
  return report_check(result);
}

ExitStatus run_compile(const Arguments& arguments) {
  const std::string out = arguments.required("out");
  const std::size_t frames = compile_trace(arguments.operand(), out);
  std::cerr << fmt::format("{} frames in {}\n", frames, out);
  return kDone;
}

}  // namespace

std::vector<Command> commands() {
  return {
      run_command(),
      compare_command(),
      ethtool_command(),
      control_command(),
      diagnose_command(),
      check_command(),
      bench_command(),
      synth_command(),
      sweep_command(),
      swap_command(),
      {{"decode", "CAPTURE",
        "Prints the fields of each transport frame. CAPTURE may be - for standard input.",
        "uenic decode nic.pcap --format jsonl",
        with_run_options({{"format", "table|jsonl", "default table"},
                          {"all-fields", nullptr, "also time, IP layer, entropy and SES"},
                          {"timestamps", nullptr, "read req_cc_state as the extension's timestamp"},
                          {"engine", "tlm|rtl|cosim", "whose parser reads ACKs; default tlm"},
                          {"out", "DIR", "where a waveform goes; default uenic-out"}})},
       &run_decode},
      replay_command(),
      {{"compile",
        "TRACE",
        "Turns a text trace (docs/traces.md) into a capture.",
        "uenic compile vectors/replay/demo.trace --out demo.pcap",
        {{"out", "PCAP", "the file to write, or - for standard output; required"}}},
       &run_compile},
      stress_command(),
      regress_command(),
  };
}

}  // namespace uenic::bench
