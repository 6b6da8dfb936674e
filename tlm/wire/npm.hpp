#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

// NPM, the switches' telemetry: this project's extension, not Ultra Ethernet 1.0.
namespace uenic::wire {

inline constexpr std::uint8_t kNpmVersion = 1;
inline constexpr std::size_t kNpmHeaderBytes = 16;
inline constexpr std::size_t kNpmRecordBytes = 16;
inline constexpr std::size_t kNpmMaxRecords = 32;

/// One flow in one egress queue.
struct NpmRecord {
  std::uint16_t pdcid = 0;  ///< the spdcid in the flow's requests
  std::uint16_t entropy = 0;
  std::uint16_t port = 0;
  std::uint16_t drop_prob = 0;    ///< in 65535ths
  std::uint32_t queue_depth = 0;  ///< bytes
  std::uint32_t flow_depth = 0;   ///< how many of those are this flow's

  friend bool operator==(const NpmRecord&, const NpmRecord&) = default;
};

struct NpmReport {
  std::uint16_t seq = 0;  ///< for each switch and sender
  std::uint32_t switch_id = 0;
  std::uint64_t timestamp_ns = 0;
  std::vector<NpmRecord> records;

  friend bool operator==(const NpmReport&, const NpmReport&) = default;
};

/// The UDP payload. Throws std::invalid_argument unless there are 1 to kNpmMaxRecords records.
std::vector<std::uint8_t> build_npm(const NpmReport& report);

/// Nothing if the version, the count or the length of the UDP payload is wrong.
std::optional<NpmReport> parse_npm(std::span<const std::uint8_t> payload);

}  // namespace uenic::wire
