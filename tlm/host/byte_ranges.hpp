#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace uenic::host {

/// Which bytes of a message have come. A count would not do: a peer may send a part twice, on
/// different PSNs.
class ByteRanges {
 public:
  [[nodiscard]] bool overlaps(std::uint32_t offset, std::uint32_t bytes) const {
    const auto next = std::ranges::upper_bound(ranges_, offset, {}, &Range::end);
    return bytes != 0 && next != ranges_.end() && next->begin < offset + bytes;
  }

  /// Bytes that overlap none.
  void add(std::uint32_t offset, std::uint32_t bytes) {
    if (bytes == 0) return;
    auto range = std::ranges::lower_bound(ranges_, offset, {}, &Range::end);
    if (range == ranges_.end() || range->end != offset)
      range = ranges_.insert(range, {offset, offset});
    range->end += bytes;
    if (range + 1 == ranges_.end() || range[1].begin != range->end) return;
    range->end = range[1].end;
    ranges_.erase(range + 1);
  }

  [[nodiscard]] bool covers_first(std::uint32_t bytes) const {
    return bytes == 0 || (!ranges_.empty() && ranges_[0].begin == 0 && ranges_[0].end >= bytes);
  }

 private:
  struct Range {
    std::uint32_t begin;
    std::uint32_t end;
  };
  std::vector<Range> ranges_;  // in order, and with gaps between
};

}  // namespace uenic::host
