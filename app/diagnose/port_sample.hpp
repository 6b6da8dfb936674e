#pragma once

#include <bitset>
#include <cstdint>
#include <string>

#include "tlm/config/text.hpp"

namespace uenic::app {

enum Column : std::uint8_t {
  kSwitchColumn,
  kPortColumn,
  kPeerColumn,
  kSpeedColumn,
  kUtilizationColumn,
  kPacketsColumn,
  kDropsColumn,
  kTrimsColumn,
  kMarksColumn,
  kPauseSentColumn,
  kPauseReceivedColumn,
  kPausedColumn,
  kQueueColumn,
  kNumColumns,
  kFirstNumberColumn = kSpeedColumn
};

/// A row of counters.csv: one egress port of a switch, over some period. The counts are whole.
struct PortSample {
  std::string switch_name;
  std::string port;
  std::string peer;  ///< empty if nothing is plugged in
  double speed_gbps = 0;
  double utilization = 0;
  double tx_packets = 0;
  double drops = 0;
  double trims = 0;
  double ecn_marks = 0;
  double pause_sent = 0;
  double pause_received = 0;
  double paused_fraction = 0;
  double max_queue_bytes = 0;
  std::bitset<kNumColumns> missing;  ///< not known, which is not the same as 0

  [[nodiscard]] bool is_edge() const { return lower_case(peer).starts_with("host"); }
};

}  // namespace uenic::app
