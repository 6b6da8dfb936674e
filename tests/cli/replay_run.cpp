#include "tests/cli/replay_run.hpp"

#include <algorithm>
#include <iterator>
#include <sstream>
#include <stdexcept>

#include "testbench/capture/capture_reader.hpp"
#include "testbench/support/shell_quote.hpp"
#include "tests/support/files.hpp"

namespace uenic::test {
namespace {

namespace fs = std::filesystem;
namespace json = boost::json;

std::string read_if_present(const fs::path& path) {
  return fs::exists(path) ? read_file(path) : "";
}

bool fits(const json::value& wanted, const json::value& actual) {
  if (!actual.is_number()) return wanted == actual;
  const auto number = actual.to_number<double>();
  if (const json::array* range = wanted.if_array()) {
    return range->at(0).to_number<double>() <= number && number <= range->at(1).to_number<double>();
  }
  return wanted.is_number() && wanted.to_number<double>() == number;
}

bool has_keys_of(const json::object& wanted, const json::object& event) {
  return std::all_of(wanted.begin(), wanted.end(), [&](const json::key_value_pair& member) {
    return event.contains(member.key()) && fits(member.value(), event.at(member.key()));
  });
}

}  // namespace

Objects parse_lines(const std::string& jsonl) {
  Objects objects;
  std::istringstream in(jsonl);
  for (std::string line; std::getline(in, line);) objects.push_back(json::parse(line).as_object());
  return objects;
}

Objects ReplayRun::events_of(std::string_view kind) const {
  Objects found;
  std::copy_if(events.begin(), events.end(), std::back_inserter(found),
               [&](const json::object& event) { return event.at("event").as_string() == kind; });
  return found;
}

ReplayRun run_replay_line(const std::string& line) {
  const TempDir out;
  ReplayRun run{run_shell(line + " --out " + bench::shell_quote(out.path().string()))};
  run.events_text = read_if_present(out / "events.jsonl");
  run.summary_text = read_if_present(out / "summary.json");
  run.events = parse_lines(run.events_text);
  if (!run.summary_text.empty()) run.summary = json::parse(run.summary_text).as_object();
  if (!fs::exists(out / "tx.pcapng")) return run;
  bench::CaptureReader reader(out / "tx.pcapng");
  while (const auto frame = reader.next()) {
    run.sent.push_back({frame->time_ns, {frame->bytes.begin(), frame->bytes.end()}});
  }
  return run;
}

ReplayRun run_replay(const fs::path& capture, const std::vector<std::string>& arguments) {
  std::string line = "uenic replay " + bench::shell_quote(capture.string());
  for (const std::string& argument : arguments) line += ' ' + bench::shell_quote(argument);
  return run_replay_line(line);
}

ReplayRun replay_trace(const std::string& lines, const std::vector<std::string>& arguments) {
  const TempDir folder;
  write_file(folder / "a.trace", "uenic-trace 1\n" + lines);
  const Outcome compiled = run_uenic({"compile", folder / "a.trace", "--out", folder / "a.pcap"});
  if (compiled.status != 0) throw std::runtime_error(compiled.err);
  return run_replay(folder / "a.pcap", arguments);
}

std::string first_difference(const Objects& wanted, const Objects& events) {
  Objects left = events;
  for (const json::object& want : wanted) {
    const auto match = std::find_if(left.begin(), left.end(), [&](const json::object& event) {
      return has_keys_of(want, event);
    });
    if (match == left.end()) return "missing " + json::serialize(want);
    left.erase(match);
  }
  for (const json::object& event : left) {
    const json::string& kind = event.at("event").as_string();
    if (kind == "ack" || kind == "retransmit" || kind == "error" || kind == "ignored") {
      return "unexpected " + json::serialize(event);
    }
  }
  return "";
}

}  // namespace uenic::test
