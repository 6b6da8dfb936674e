#include "app/control/session_file.hpp"

#include <fmt/core.h>

#include <utility>

#include "app/control/command_log.hpp"
#include "testbench/ethtool/table_csv.hpp"
#include "testbench/support/fingerprint.hpp"
#include "testbench/support/output_file.hpp"

namespace uenic::app {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSessionName = "session.toml";

void move_aside(const fs::path& path) {
  std::error_code error;
  for (unsigned number = 1;; ++number) {
    const fs::path copy = path.parent_path() / fmt::format("session-{}.toml", number);
    if (fs::exists(copy, error)) continue;
    fs::rename(path, copy, error);
    if (!error) return;
    throw InputError(fmt::format("cannot write {}: {}; choose another place for the output",
                                 copy.string(), error.message()));
  }
}

}  // namespace

SessionFile::SessionFile(fs::path folder, const testbench::Scenario& scenario)
    : folder_(std::move(folder)) {
  const fs::path path = folder_ / kSessionName;
  std::string text = "format_version = 1\n";
  for (testbench::ScheduledCommand entry : scenario.ethtool) {
    if (entry.is_session) text += text_of(entry);
  }
  if (testbench::read_bytes(path) != text) {
    std::error_code absent;
    if (scenario.session && fs::equivalent(*scenario.session, path, absent)) move_aside(path);
    testbench::write_whole(path, text);
  }
  stream_ = testbench::open_growing_file(path, std::ios::app);
}

void SessionFile::add(testbench::ScheduledCommand& entry) {
  if (stream_ << text_of(entry) << std::flush) return;
  throw InputError(fmt::format("cannot write {}; free some space or choose another disk",
                               (folder_ / kSessionName).string()));
}

std::string SessionFile::text_of(testbench::ScheduledCommand& entry) const {
  if (entry.command.table) {
    // Named for its content, a copy never replaces a table that an earlier session needs.
    const std::string csv = testbench::format_table_csv(*entry.command.table);
    std::string& name = entry.command.words.back();
    name = fmt::format("table-{:.16}.csv", testbench::fingerprint_of(csv));
    if (testbench::read_bytes(folder_ / name) != csv) testbench::write_whole(folder_ / name, csv);
  }
  std::string text = fmt::format("\n[[ethtool]]\nat = \"{}\"\ncommand = \"{}\"\n",
                                 format_microseconds(entry.at_ps), entry.command.text());
  if (entry.times == 1) return text;
  return text + fmt::format("every = \"{}\"\ntimes = {}\n", format_microseconds(entry.every_ps),
                            entry.times);
}

}  // namespace uenic::app
