#pragma once

#include <cstdint>

// What the frames of a run take of a line, with preamble, FCS and gap.
namespace uenic::bench {

inline constexpr std::uint32_t kDataOverheadLineBytes = 126;
inline constexpr std::uint32_t kAckLineBytes = 106;

}  // namespace uenic::bench
