#pragma once

#include <cstdint>
#include <tuple>
#include <vector>

// NPM, the switches' telemetry: this project's extension, not Ultra Ethernet 1.0.
namespace uenic::wire {

/// One flow in one egress queue.
struct NpmRecord {
  std::uint16_t pdcid = 0;  ///< the spdcid in the flow's requests
  std::uint16_t entropy = 0;
  std::uint16_t port = 0;
  std::uint16_t drop_prob = 0;    ///< in 65535ths
  std::uint32_t queue_depth = 0;  ///< bytes
  std::uint32_t flow_depth = 0;   ///< how many of those are this flow's

  bool operator==(const NpmRecord& other) const {
    return std::tie(pdcid, entropy, port, drop_prob, queue_depth, flow_depth) ==
           std::tie(other.pdcid, other.entropy, other.port, other.drop_prob, other.queue_depth,
                    other.flow_depth);
  }
};

struct NpmReport {
  std::uint16_t seq = 0;  ///< for each switch and sender
  std::uint32_t switch_id = 0;
  std::uint64_t timestamp_ns = 0;
  std::vector<NpmRecord> records;

  bool operator==(const NpmReport& other) const {
    return std::tie(seq, switch_id, timestamp_ns, records) ==
           std::tie(other.seq, other.switch_id, other.timestamp_ns, other.records);
  }
};

}  // namespace uenic::wire
