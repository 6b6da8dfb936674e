#include "app/cli/commands/check_command.hpp"

#include <fmt/core.h>

#include <iostream>

#include "app/cli/messages.hpp"
#include "testbench/check/check_capture.hpp"
#include "testbench/support/counted.hpp"
#include "tlm/config/input_error.hpp"
#include "tlm/config/quantity.hpp"
#include "tlm/config/text.hpp"

namespace uenic::app {
namespace {

testbench::CaptureCheck capture_check_of(const Arguments& arguments) {
  config::Settings settings;
  for (const std::string& assignment : arguments.values("set")) {
    if (!lower_case(trim(assignment)).starts_with("wire.") &&
        config::split_assignment(assignment).key != "preset") {
      throw InputError(fmt::format(
          "check goes by the frames alone, so {} would have no effect. It takes wire.* and preset.",
          in_quotes(assignment)));
    }
  }
  config::apply_settings(settings, arguments.values("set"));
  config::validate(settings);
  testbench::CaptureCheck request{arguments.operand(), config::wire_config_of(settings)};

  request.checker.receiver_rules = arguments.chooses("at", "receiver", "sender");
  if (const auto nic = arguments.address("nic")) {
    request.checker.nic = *nic;
    request.locates_nic = false;
  }
  if (const auto crossing = arguments.value("crossing")) {
    request.checker.crossing_ns =
        static_cast<std::int64_t>(config::parse_time_ps(*crossing, "--crossing") / 1000);
  }
  return request;
}

void print_judged(std::span<const std::string_view> rules, testbench::RuleCounts judged) {
  for (const std::string_view name : rules) {
    std::cerr << fmt::format("  {:<21}{} judged\n", name,
                             testbench::counted(judged[name], "frame"));
  }
}

ExitStatus run_check(const Arguments& arguments) {
  const testbench::CaptureCheck request = capture_check_of(arguments);
  const testbench::CaptureVerdict verdict =
      testbench::check_capture(request, [](const testbench::Finding& finding) {
        std::cout << fmt::format("frame {}: {}: {} ({})\n", finding.frame, finding.rule,
                                 finding.text, finding.connection);
      });
  std::cout.flush();
  for (const std::string& warning : verdict.warnings) warn(warning);
  const testbench::CheckerCounts& counts = verdict.counts;
  for (const std::string& gap : verdict.gaps) warn(gap);
  print_judged(testbench::rule::kOfAnyHost, counts.judged);
  if (request.checker.receiver_rules) print_judged(testbench::rule::kOfReceiver, counts.judged);
  std::cerr << fmt::format(
      "{} taken at {}, which sends on {} and receives on {}; {} ACKs and NACKs "
      "judged; findings: {}\n",
      testbench::counted(verdict.frames, "frame"), verdict.nic.to_string(),
      testbench::counted(counts.sending, "connection"), counts.receiving, counts.replies,
      counts.findings);
  if (counts.findings != 0) return kCheckFailed;
  if (!verdict.gaps.empty())
    throw InputError("no finding, but no pass either: not all could be judged.");
  return kDone;
}

}  // namespace

Command check_command() {
  return {
      {"check",
       "CAPTURE",
       "Reports the frames that break the protocol's rules. CAPTURE may be - for standard input.",
       "uenic run vectors/run/one_loss.toml --capture host0 --out result\n"
       "uenic check result/host0.pcapng --at receiver",
       {{"at", "sender|receiver", "receiver adds the rules for what arrived; default sender"},
        {"nic", "IP", "the host at which it was taken; default: told from the frames"},
        {"crossing", "TIME", "how long after its ACK a resend may still leave; default 1us"},
        {"set", "KEY=VALUE", "a wire.* setting; may be repeated"}}},
      &run_check};
}

}  // namespace uenic::app
