#include "app/cli/commands/decode_command.hpp"

#include <iostream>

#include "app/cli/messages.hpp"
#include "app/decode/decode.hpp"

namespace uenic::app {
namespace {

ExitStatus run_decode(const Arguments& arguments) {
  const bool is_jsonl = arguments.chooses("format", "jsonl", "table");
  const testbench::RunOptions run = arguments.run_options(testbench::Engine::kTlm);
  const DecodeResult result =
      decode(arguments.operand(), run,
             {.format = is_jsonl ? DecodeFormat::kJsonl : DecodeFormat::kTable,
              .all_fields = arguments.has("all-fields"),
              .timestamps = arguments.has("timestamps")},
             std::cout);
  std::cout.flush();
  if (result.warning) warn(*result.warning);
  std::cerr << result.counts.summary() << '\n';
  if (run.engine == testbench::Engine::kCosim) std::cerr << lockstep_line(result) << '\n';
  return report_check(result);
}

}  // namespace

Command decode_command() {
  return {
      {"decode", "CAPTURE",
       "Prints the fields of each transport frame. CAPTURE may be - for standard input.",
       "uenic compile vectors/replay/demo.trace --out nic.pcap\n"
       "uenic decode nic.pcap --format jsonl",
       with_run_options({{"format", "table|jsonl", "default table"},
                         {"all-fields", nullptr, "also time, IP layer, entropy and SES"},
                         {"timestamps", nullptr, "read req_cc_state as the extension's timestamp"},
                         {"engine", "tlm|rtl|cosim", "whose parser reads ACKs; default tlm"},
                         {"out", "DIR", "where a waveform goes; default uenic-out"}})},
      &run_decode};
}

}  // namespace uenic::app
