#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "app/control/protocol.hpp"

namespace uenic::app {

/// ethtool.log: every command that reached a firmware, with its output.
class CommandLog {
 public:
  /// Throws InputError.
  explicit CommandLog(const std::filesystem::path& path);

  void add(sim::Picos asked_ps, sim::Picos answered_ps, std::string_view command,
           const ControlReply& reply);
  void add_unanswered(sim::Picos asked_ps, std::string_view command);
  /// False if anything could not be written.
  bool flush();

 private:
  std::ofstream stream_;
};

/// Exact, as in `12.5us`.
[[nodiscard]] std::string format_microseconds(sim::Picos ps);

}  // namespace uenic::app
