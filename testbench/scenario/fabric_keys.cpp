#include "testbench/scenario/fabric_keys.hpp"

#include <fmt/core.h>

#include "testbench/scenario/limits.hpp"

namespace uenic::bench {
namespace {

constexpr std::uint32_t kMaxQueueBytes = 1'000'000'000;
constexpr std::uint32_t kFrameOverheadBytes = 106;  // a request's headers and FCS

Field always_off(std::string_view key) {
  return {key,
          [key](std::string_view text) {
            if (parse_boolean(text, key)) refuse_value(key, text, "is not modelled", "use false");
          },
          [] { return "false"; }};
}

}  // namespace

std::vector<Field> fabric_fields(Scenario& scenario) {
  fabric::SwitchConfig& s = scenario.fabric.switches;
  return {
      whole_field("fabric.buffer", s.buffer_bytes, kAsSize, 0, kMaxQueueBytes),
      boolean_field("fabric.ecn", s.ecn),
      whole_field("fabric.ecn_min", s.ecn_min_bytes, kAsSize, 0, kMaxQueueBytes),
      whole_field("fabric.ecn_max", s.ecn_max_bytes, kAsSize, 0, kMaxQueueBytes),
      boolean_field("fabric.npm", s.npm),
      whole_field("fabric.npm_threshold", s.npm_threshold_bytes, kAsSize, 0, kMaxQueueBytes),
      whole_field("fabric.npm_interval", s.npm_interval_ps, kAsTimePs, 0, limits::kTimePs),
      always_off("fabric.pfc"),
      always_off("fabric.trim"),
      fixed_field("fabric.load_balancing", "ecmp", {"spray", "reps"}),
  };
}

void refuse_impossible(const Scenario& scenario) {
  const Settings& settings = scenario.settings;
  const fabric::SwitchConfig& switches = scenario.fabric.switches;
  if (settings.wire.crc) {
    throw Contradiction(
        {"wire.crc"},
        "wire.crc is not modelled in a scenario, as the NIC appends no trailer; use false");
  }
  const std::uint32_t frame_bytes = settings.nic.mtu_bytes + kFrameOverheadBytes;
  if (switches.buffer_bytes < frame_bytes) {
    throw Contradiction(
        {"fabric.buffer", "nic.mtu"},
        fmt::format("fabric.buffer ({}) cannot hold one frame of nic.mtu + {} bytes; raise it to "
                    "{} or more",
                    format_size_bytes(switches.buffer_bytes), kFrameOverheadBytes, frame_bytes));
  }
  if (switches.ecn_min_bytes > switches.ecn_max_bytes) {
    throw Contradiction(
        {"fabric.ecn_min", "fabric.ecn_max"},
        fmt::format(
            "fabric.ecn_min ({}) is above fabric.ecn_max ({}); lower the one or raise the other",
            format_size_bytes(switches.ecn_min_bytes), format_size_bytes(switches.ecn_max_bytes)));
  }
}

}  // namespace uenic::bench
