#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace uenic::model {

/// The parameters of uenic_top, all powers of two.
struct Hardware {
  std::uint32_t connections = 1024;
  std::uint32_t window = 256;
  std::uint32_t pool_packets = 8192;
  std::uint32_t data_width = 512;
  std::uint32_t rate_stages = 1;  ///< changes no result, so the model does not read it

  [[nodiscard]] constexpr std::uint32_t lookup_rows() const {
    return std::max(connections / 2, 64U);
  }
  /// For the connections on which the NIC receives.
  [[nodiscard]] constexpr std::uint32_t peer_slots() const { return std::max(connections, 16U); }
  [[nodiscard]] constexpr std::size_t beat_bytes() const { return data_width / 8; }
  [[nodiscard]] constexpr std::size_t beats(std::size_t frame_bytes) const {
    const auto bytes = static_cast<std::uint32_t>(frame_bytes);
    return std::max((bytes + data_width / 8 - 1) / (data_width / 8), 1U);
  }
  constexpr bool operator==(const Hardware& other) const {
    return connections == other.connections && window == other.window &&
           pool_packets == other.pool_packets && data_width == other.data_width &&
           rate_stages == other.rate_stages;
  }
};

inline constexpr std::uint32_t kLargestWindow = 2048;

/// The packet pool is handed out in pages of this many entries.
inline constexpr std::uint32_t kPagePackets = 8;

/// The blocks, in the order in which an event passes them.
enum BlockId : std::uint8_t {
  kAckParser,
  kEventArbiter,
  kConnLookup,
  kSackBitmap,
  kPacketPool,
  kCflagExtractor,
  kRateTable,
  kRetransmitTimers,
  kNscc,
  kPathSelector,
  kTxScheduler,
  kNumBlocks,
};

struct BlockInfo {
  std::string_view name;
  unsigned latency_cycles;  ///< unloaded; the parser's counts from the last beat
};

inline constexpr std::array<BlockInfo, kNumBlocks> kBlocks = {{
    {"ack_parser", 2},
    {"event_arbiter", 0},
    {"conn_lookup", 1},
    {"sack_bitmap", 3},
    {"packet_pool", 2},
    {"cflag_extractor", 2},
    {"rate_table", 2},
    {"retransmit_timers", 3},
    {"nscc", 4},
    {"path_selector", 1},
    {"tx_scheduler", 4},
}};

}  // namespace uenic::model
