#pragma once

#include <array>
#include <string_view>

#include "app/diagnose/port_sample.hpp"
#include "app/diagnose/sheet_number.hpp"

namespace uenic::app {

struct CounterColumn {
  std::string_view name;
  double PortSample::*number = nullptr;  ///< null for a name
  NumberKind kind = NumberKind::kCount;
  bool accumulates = false;   ///< so that two snapshots give a period's
  std::string_view in_sonic;  ///< the command that prints it
};

/// In the order of Column.
inline constexpr auto kCounterColumns = std::to_array<CounterColumn>({
    {"switch"},
    {"port"},
    {"peer"},
    {"speed_gbps", &PortSample::speed_gbps, NumberKind::kGbps},
    {"utilization", &PortSample::utilization, NumberKind::kFraction, false,
     "show interfaces counters"},
    {"tx_packets", &PortSample::tx_packets, NumberKind::kCount, true, "show interfaces counters"},
    {"drops", &PortSample::drops, NumberKind::kCount, true, "show interfaces counters"},
    {"trims", &PortSample::trims, NumberKind::kCount, true, "show queue counters --all"},
    {"ecn_marks", &PortSample::ecn_marks, NumberKind::kCount, true, "show queue wredcounters"},
    {"pause_sent", &PortSample::pause_sent, NumberKind::kCount, true, "show pfc counters"},
    {"pause_received", &PortSample::pause_received, NumberKind::kCount, true, "show pfc counters"},
    {"paused_fraction", &PortSample::paused_fraction, NumberKind::kFraction},
    {"max_queue_bytes", &PortSample::max_queue_bytes, NumberKind::kCount, false,
     "show queue watermark unicast"},
});
static_assert(kCounterColumns.size() == kNumColumns);

/// The name of a switch whose files give none.
inline constexpr std::string_view kUnnamedSwitch = "switch";

}  // namespace uenic::app
