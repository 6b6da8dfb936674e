#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

#include "testbench/support/output_file.hpp"

namespace uenic::testbench {

/// As the capturing host sees it.
enum class Direction : std::uint8_t { kIn, kOut };

/// Writes one interface's Ethernet frames as little-endian, nanosecond pcapng, which libpcap can
/// read but not write. Every failure is an InputError.
class PcapngWriter {
 public:
  explicit PcapngWriter(const std::filesystem::path& path);

  /// `time_ns` counts from 1970. `frame` has no FCS; `bad_fcs` records that it was wrong.
  void write(std::int64_t time_ns, std::span<const std::uint8_t> frame, Direction direction,
             bool bad_fcs = false);

  /// Call this last: only then does the file take its name.
  void commit() { file_.commit(); }

 private:
  void begin_block(std::uint32_t type);
  void append(std::uint64_t value, std::size_t bytes);
  void append_option(std::uint16_t code, std::uint32_t value, std::size_t bytes);
  void pad_to_word();
  void end_block();

  std::string name_;
  OutputFile file_;
  std::string block_;
};

}  // namespace uenic::testbench
