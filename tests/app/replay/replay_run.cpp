#include "tests/app/replay/replay_run.hpp"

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
  ReplayRun run{run_shell(line + " --out " + testbench::shell_quote(out.path().string()))};
  run.events_text = read_if_present(out / "events.jsonl");
  run.summary_text = read_if_present(out / "summary.json");
  run.events = parse_lines(run.events_text);
  if (!run.summary_text.empty()) run.summary = json::parse(run.summary_text).as_object();
  if (!fs::exists(out / "tx.pcapng")) return run;
  testbench::CaptureReader reader(out / "tx.pcapng");
  while (const auto frame = reader.next()) {
    run.sent.push_back({frame->time_ns, {frame->bytes.begin(), frame->bytes.end()}});
  }
  return run;
}

ReplayRun run_replay(const fs::path& capture, const std::vector<std::string>& arguments) {
  std::string line = "uenic replay " + testbench::shell_quote(capture.string());
  for (const std::string& argument : arguments) line += ' ' + testbench::shell_quote(argument);
  return run_replay_line(line);
}

ReplayRun replay_trace(const std::string& lines, const std::vector<std::string>& arguments) {
  const TempDir folder;
  write_file(folder / "a.trace", "uenic-trace 1\n" + lines);
  const Outcome compiled = run_uenic({"compile", folder / "a.trace", "--out", folder / "a.pcap"});
  if (compiled.status != 0) throw std::runtime_error(compiled.err);
  return run_replay(folder / "a.pcap", arguments);
}

}  // namespace uenic::test
