#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <ostream>
#include <string>

#include "app/decode/decode_options.hpp"
#include "app/decode/table_line.hpp"
#include "tlm/wire/parse.hpp"

namespace uenic::app {

struct DecodeCounts {
  std::uint64_t frames = 0;  ///< the sum of the next six
  std::uint64_t uet = 0;
  std::uint64_t roce = 0;
  std::uint64_t malformed = 0;
  std::uint64_t truncated = 0;
  std::uint64_t encrypted = 0;
  std::uint64_t other = 0;
  std::uint64_t bad_crc = 0;   ///< among `uet`
  std::uint64_t bad_icrc = 0;  ///< among `roce`

  /// One line without a line end, such as "130 frames: 88 UET, 6 RoCEv2, 36 other (skipped)".
  [[nodiscard]] std::string summary() const;
};

/// Prints a line for each UET and RoCEv2 frame, and counts every frame. The caller flushes `out`
/// and checks its state.
class DecodePrinter {
 public:
  DecodePrinter(std::ostream& out, const DecodeOptions& options) : out_(out), options_(options) {}

  void print(std::uint64_t number, std::int64_t time_ns, const wire::ParsedFrame& frame);

  [[nodiscard]] const DecodeCounts& counts() const { return counts_; }

 private:
  std::ostream& out_;
  DecodeOptions options_;
  DecodeCounts counts_;
  std::int64_t first_time_ns_ = 0;
  TableLayout table_;
  fmt::memory_buffer line_;
};

}  // namespace uenic::app
