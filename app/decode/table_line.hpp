#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>

#include "app/decode/decode_options.hpp"
#include "tlm/wire/parse.hpp"

namespace uenic::app {

/// Lays out a table whose later rows are not known yet: when an address does not fit its column,
/// the column grows and the heading is repeated.
class TableLayout {
 public:
  /// Appends a frame's row, after a heading if one is due. `elapsed_ns` may be negative.
  void append_line(fmt::memory_buffer& line, std::uint64_t number, std::int64_t elapsed_ns,
                   const wire::ParsedFrame& frame, const DecodeOptions& options);

 private:
  std::size_t address_width_ = 0;  // 0 before the first heading
};

}  // namespace uenic::app
