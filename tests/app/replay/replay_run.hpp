#pragma once

#include <array>
#include <boost/json.hpp>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "app/replay/expected_events.hpp"
#include "tests/support/program.hpp"

namespace uenic::test {

inline constexpr std::array<const char*, 3> kEngines = {"tlm", "rtl", "cosim"};

using Objects = app::JsonObjects;
using app::first_difference;

Objects parse_lines(const std::string& jsonl);

struct TimedFrame {
  std::int64_t time_ns = 0;
  std::vector<std::uint8_t> bytes;
};

/// What one `uenic replay` left behind. A file that it did not write is empty here.
struct ReplayRun : Outcome {
  std::string events_text;
  std::string summary_text;
  Objects events;
  boost::json::object summary;
  std::vector<TimedFrame> sent;  ///< from tx.pcapng

  [[nodiscard]] Objects events_of(std::string_view kind) const;
};

/// Runs a line of shell that ends in `uenic replay ...`, with an --out of its own added.
ReplayRun run_replay_line(const std::string& line);

ReplayRun run_replay(const std::filesystem::path& capture,
                     const std::vector<std::string>& arguments = {});

/// Compiles the lines of a text trace, without its version line, and replays them.
ReplayRun replay_trace(const std::string& lines, const std::vector<std::string>& arguments = {});

}  // namespace uenic::test
