#pragma once

#include <optional>
#include <ostream>
#include <string>

#include "app/decode/decode_printer.hpp"
#include "testbench/cosim/run_options.hpp"

namespace uenic::app {

struct DecodeResult : testbench::CheckResult {
  DecodeCounts counts;
  std::optional<std::string> warning;
};

/// Prints a capture's frames. With the RTL, every frame passes its ack_parser, whose verdict and
/// whose fields of an ACK or NACK are the ones printed.
DecodeResult decode(const std::string& capture, const testbench::RunOptions& run,
                    const DecodeOptions& options, std::ostream& out);

}  // namespace uenic::app
