#include "testbench/cli/commands.hpp"

#include <fmt/format.h>

#include <iostream>

#include "testbench/cli/check_command.hpp"
#include "testbench/cli/compare_command.hpp"
#include "testbench/cli/control_commands.hpp"
#include "testbench/cli/diagnose_command.hpp"
#include "testbench/cli/firmware_options.hpp"
#include "testbench/cli/messages.hpp"
#include "testbench/cli/run_command.hpp"
#include "testbench/cli/swap_command.hpp"
#include "testbench/cli/synth_command.hpp"
#include "testbench/config/quantity.hpp"
#include "testbench/decode/decode.hpp"
#include "testbench/replay/replay.hpp"
#include "testbench/stress/stress.hpp"
#include "testbench/support/input_error.hpp"
#include "testbench/support/text.hpp"
#include "testbench/trace_text/compile_trace.hpp"

namespace uenic::bench {
namespace {

RunOptions run_options(const Arguments& arguments, Engine default_engine) {
  RunOptions run = arguments.engine_options(default_engine);
  for (const std::string& assignment : arguments.values("set"))
    apply_setting(run.settings, assignment);
  validate(run.settings);
  check_rtl_options(run, run.engine != Engine::kTlm);
  return run;
}

std::string lockstep_line(const CheckResult& result) {
  return fmt::format("lockstep: {} events compared, {}", result.compared,
                     result.mismatch ? "1 mismatch" : "no mismatch");
}

ExitStatus run_decode(const Arguments& arguments) {
  const std::string format = lower_case(arguments.value("format").value_or("table"));
  if (format != "table" && format != "jsonl") {
    throw InputError(fmt::format("--format: {} is neither jsonl nor table.", in_quotes(format)));
  }
  const RunOptions run = run_options(arguments, Engine::kTlm);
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

ReplayOptions replay_options(const Arguments& arguments) {
  ReplayOptions options{run_options(arguments, Engine::kCosim), arguments.operand()};
  options.out = arguments.required("out");
  options.report = !arguments.has("no-report");
  options.firmware = firmware_options(arguments);
  options.nic = arguments.address("nic");
  if (const auto until = arguments.value("until")) {
    options.until_ns = parse_time_ps(*until, "--until") / 1000;
  }
  return options;
}

ExitStatus run_replay(const Arguments& arguments) {
  const ReplayOptions options = replay_options(arguments);
  const ReplayResult result = replay(options);
  for (const std::string& warning : result.warnings) warn(warning);

  const EventCounts& events = result.events;
  std::cout << fmt::format(
      "NIC {} on engine {}, {} frames read\n"
      "  connections  {}\n  packets sent {}\n  ACKs         {}\n  NACKs        {}\n"
      "  retransmits  {}\n  errors       {}\n  ignored      {}\n  outstanding  {}\n",
      result.nic.to_string(), name_of(options.engine), result.frames, events.connections,
      events.packets, events.acks, events.nacks, events.retransmits, events.errors, events.ignored,
      events.outstanding);
  if (const AnswerCounts& answers = result.answers; answers.requests != 0) {
    std::cout << fmt::format("  received     {} requests, answered by {} ACKs and {} NACKs\n",
                             answers.requests, answers.acks, answers.nacks);
  }
  if (options.engine == Engine::kCosim) std::cout << lockstep_line(result) << '\n';
  std::cout << fmt::format("results: {}, tx.pcapng and summary.json\n",
                           (options.out / "events.jsonl").string());
  if (options.report)
    std::cout << fmt::format("report:  {}\n", (options.out / "report.html").string());
  if (result.input_error) throw InputError(*result.input_error);
  if (!result.firmware_fault) return report_check(result);
  std::cout.flush();
  std::cerr << "uenic: " << *result.firmware_fault << '\n';
  return kCheckFailed;
}

ExitStatus run_compile(const Arguments& arguments) {
  const std::string out = arguments.required("out");
  const std::size_t frames = compile_trace(arguments.operand(), out);
  std::cerr << fmt::format("{} frames in {}\n", frames, out);
  return kDone;
}

ExitStatus run_stress(const Arguments& arguments) {
  for (const std::string& assignment : arguments.values("set")) {
    const std::string key = lower_case(trim(assignment));
    if (!key.starts_with("hw.") && !key.starts_with("nic.clock")) {
      throw InputError(
          fmt::format("stress draws its own settings, so {} would have no effect. It "
                      "takes hw.* and nic.clock.",
                      in_quotes(assignment)));
    }
  }
  const RunOptions run = run_options(arguments, Engine::kCosim);
  const std::uint64_t events = parse_integer(arguments.value("events").value_or("1e6"), "--events");
  if (events == 0) throw InputError("--events: 0 would check nothing. Give 1 or more.");
  const StressResult result = stress(run, events);
  for (const auto& [name, hits] : result.coverage)
    std::cout << fmt::format("{:>10}  {}\n", hits, name);
  std::cout << fmt::format("seed {}: {} random events and the steps of their walks\n{}\n", run.seed,
                           result.events, lockstep_line(result));
  return report_check(result);
}

}  // namespace

std::vector<Command> commands() {
  const Option waveform_folder{"out", "DIR", "where a waveform goes; default uenic-out"};
  return {
      run_command(),
      compare_command(),
      ethtool_command(),
      control_command(),
      diagnose_command(),
      check_command(),
      synth_command(),
      swap_command(),
      {{"decode", "CAPTURE",
        "Prints the fields of each transport frame. CAPTURE may be - for standard input.",
        "uenic decode nic.pcap --format jsonl",
        with_run_options({{"format", "table|jsonl", "default table"},
                          {"all-fields", nullptr, "also time, IP layer, entropy and SES"},
                          {"timestamps", nullptr, "read req_cc_state as the extension's timestamp"},
                          {"engine", "tlm|rtl|cosim", "whose parser reads ACKs; default tlm"},
                          waveform_folder})},
       &run_decode},
      {{"replay", "CAPTURE",
        "Drives one NIC with a capture, and says what it did. CAPTURE may be - for standard input.",
        "uenic replay nic.pcap --set retransmit.timeout=20us --out result",
        with_run_options(with_firmware_options(
            {{"out", "DIR", "where the results and report.html go; required"},
             {"no-report", nullptr, "leave out report.html"},
             {"nic", "IP", "default: the sender of the first request"},
             {"until", "TIME", "run this long from the first frame; default: to the last"},
             {"engine", "tlm|rtl|cosim", "the model, the RTL, or both in lockstep (default)"}}))},
       &run_replay},
      {{"compile",
        "TRACE",
        "Turns a text trace (docs/traces.md) into a capture.",
        "uenic compile vectors/replay/demo.trace --out demo.pcap",
        {{"out", "PCAP", "the file to write, or - for standard output; required"}}},
       &run_compile},
      {{"stress", nullptr,
        "Runs constrained-random traffic through the RTL and the model in lockstep.",
        "uenic stress --events 1e5 --seed 7 --set hw.window=64",
        with_run_options({{"events", "N", "default 1e6"}, waveform_folder})},
       &run_stress},
  };
}

}  // namespace uenic::bench
