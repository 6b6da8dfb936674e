#include "app/control/command_log.hpp"

#include <fmt/core.h>

#include "testbench/support/output_file.hpp"

namespace uenic::app {

CommandLog::CommandLog(const std::filesystem::path& path)
    : stream_(testbench::open_growing_file(path)) {}

void CommandLog::add(sim::Picos asked_ps, sim::Picos answered_ps, std::string_view command,
                     const ControlReply& reply) {
  stream_ << fmt::format("[{}, answered at {}] ethtool {}\n", format_microseconds(asked_ps),
                         format_microseconds(answered_ps), command)
          << (reply.is_refusal ? fmt::format("refused: {}\n", reply.text) : reply.text);
}

void CommandLog::add_unanswered(sim::Picos asked_ps, std::string_view command) {
  stream_ << fmt::format("[{}, not answered] ethtool {}\n", format_microseconds(asked_ps), command);
}

bool CommandLog::flush() { return !stream_.flush().fail(); }

std::string format_microseconds(sim::Picos ps) {
  std::string text = fmt::format("{}.{:06}", ps / sim::kMicrosecond, ps % sim::kMicrosecond);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text + "us";
}

}  // namespace uenic::app
