#pragma once

#include <cstdint>

namespace uenic::wire {

/// The longest IP packet, and room for what is below it.
inline constexpr std::uint32_t kLongestFrameBytes = 65536 + 128;

}  // namespace uenic::wire
