#pragma once

#include <cstdint>
#include <ostream>
#include <string>

#include "tlm/wire/parse.hpp"

namespace uenic::bench {

enum class DecodeFormat : std::uint8_t { kTable, kJsonl };

struct DecodeOptions {
  DecodeFormat format = DecodeFormat::kTable;
  bool all_fields = false;  ///< also time, IP layer, entropy, the lesser PDS fields and SES
  bool timestamps = false;  ///< show req_cc_state as the extension's tx_timestamp
};

struct DecodeCounts {
  std::uint64_t frames = 0;  ///< the sum of the next six
  std::uint64_t uet = 0;
  std::uint64_t roce = 0;
  std::uint64_t malformed = 0;
  std::uint64_t truncated = 0;
  std::uint64_t encrypted = 0;
  std::uint64_t other = 0;
  std::uint64_t bad_crc = 0;  ///< among `uet`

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
  bool heading_printed_ = false;
};

}  // namespace uenic::bench
