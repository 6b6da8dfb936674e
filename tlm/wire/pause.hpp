#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "tlm/wire/descriptor.hpp"

// The frame of priority flow control, IEEE 802.1Qbb.
namespace uenic::wire {

inline constexpr unsigned kPriorities = 8;
/// A pause is timed in units of this many bytes on the line.
inline constexpr std::uint32_t kQuantumBytes = 64;

/// The usual map of switches and NICs.
constexpr std::uint8_t priority_of(std::uint8_t dscp) { return dscp / 8; }
constexpr std::uint8_t priority_bit(unsigned priority) {
  return static_cast<std::uint8_t>(1U << priority);
}

struct Pause {
  std::uint8_t enabled = 0;                         ///< a bit for each priority whose time counts
  std::array<std::uint16_t, kPriorities> quanta{};  ///< replaces the running time; 0 resumes
};

DescriptorPtr new_pause_frame(const MacAddress& source, const Pause& pause);

/// These take a frame that new_pause_frame() made.
Pause read_pause(const Descriptor& frame);
std::vector<std::uint8_t> build_pause_frame(const Descriptor& frame);

}  // namespace uenic::wire
