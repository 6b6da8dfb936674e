#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "uenic/model/npm_report.hpp"

// NPM, the switches' telemetry: this project's extension, not Ultra Ethernet 1.0.
namespace uenic::wire {

inline constexpr std::uint8_t kNpmVersion = 1;
inline constexpr std::size_t kNpmHeaderBytes = 16;
inline constexpr std::size_t kNpmRecordBytes = 16;
inline constexpr std::size_t kNpmMaxRecords = 32;

/// The UDP payload. Throws std::invalid_argument unless there are 1 to kNpmMaxRecords records.
std::vector<std::uint8_t> build_npm(const NpmReport& report);

/// Nothing if the version, the count or the length of the UDP payload is wrong.
std::optional<NpmReport> parse_npm(std::span<const std::uint8_t> payload);

}  // namespace uenic::wire
