#pragma once

#include <fmt/format.h>

#include <cstdint>

#include "app/decode/decode_options.hpp"
#include "tlm/wire/parse.hpp"

namespace uenic::app {

/// Appends a frame as one JSON object and a line end. `time_ns` counts from 1970.
void append_jsonl_line(fmt::memory_buffer& line, std::uint64_t number, std::int64_t time_ns,
                       const wire::ParsedFrame& frame, const DecodeOptions& options);

}  // namespace uenic::app
