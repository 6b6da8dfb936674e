#pragma once

#include <cstdint>

#include "tlm/sim/time.hpp"

// What a scenario may ask for. Each is checked before anything of that size is made.
namespace uenic::testbench::limits {

inline constexpr std::uint32_t kHosts = 65'536;
/// As in the largest fat tree. The routing table grows with the square of this.
inline constexpr std::uint32_t kLeaves = 2048;
/// Of a .topo file, whose pods can have any number.
inline constexpr std::uint32_t kSwitches = 16'384;
inline constexpr std::uint64_t kCables = 2'000'000;
inline constexpr std::uint64_t kFlows = 4'000'000;
inline constexpr std::uint64_t kFlowBytes = 1'000'000'000'000'000;
inline constexpr std::uint32_t kNameCharacters = 64;
/// Of one [[ethtool]], and of all together. If they come faster than the firmware answers, they all
/// wait in memory.
inline constexpr std::uint32_t kRepeats = 100'000;
inline constexpr std::uint64_t kCommands = 1'000'000;
/// With check.payload, every byte on a link is in memory.
inline constexpr std::uint64_t kPayloadOnLinksBytes = 8'000'000'000;
inline constexpr sim::Picos kTimePs = 3'600'000'000 * sim::kMicrosecond;
/// Keeps the RTT of the longest path under the second that a timeout or an RTT target can hold.
inline constexpr sim::Picos kLatencyPs = 10'000 * sim::kMicrosecond;
inline constexpr std::uint32_t kQueueBytes = 1'000'000'000;

}  // namespace uenic::testbench::limits
