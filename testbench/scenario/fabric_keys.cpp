#include "testbench/scenario/fabric_keys.hpp"

#include <fmt/core.h>

#include "testbench/scenario/frame_sizes.hpp"
#include "testbench/scenario/limits.hpp"

namespace uenic::bench {
namespace {

constexpr std::uint32_t kMaxQueueBytes = limits::kQueueBytes;

}  // namespace

std::vector<Field> fabric_fields(Scenario& scenario) {
  fabric::SwitchConfig& s = scenario.fabric.switches;
  return {
      automatic_field("fabric.buffer", scenario.buffer_bytes, kAsSize, 0, kMaxQueueBytes),
      boolean_field("fabric.ecn", s.ecn),
      automatic_field("fabric.ecn_min", scenario.ecn_min_bytes, kAsSize, 0, kMaxQueueBytes),
      automatic_field("fabric.ecn_max", scenario.ecn_max_bytes, kAsSize, 0, kMaxQueueBytes),
      fraction_field("fabric.ecn_pmax", s.ecn_top_chance),
      boolean_field("fabric.npm", s.npm),
      whole_field("fabric.npm_threshold", s.npm_threshold_bytes, kAsSize, 0, kMaxQueueBytes),
      whole_field("fabric.npm_interval", s.npm_interval_ps, kAsTimePs, 0, limits::kTimePs),
      boolean_field("fabric.trim", s.trim),
      choice_field("fabric.load_balancing", scenario.settings.spray.mode,
                   {"ecmp", "spray", "reps"}),
  };
}

void refuse_impossible(const Scenario& scenario) {
  const Settings& settings = scenario.settings;
  const std::uint32_t frame_bytes = frame_sizes_of(settings).data_queue_bytes;
  if (!scenario.buffer_bytes.is_auto && scenario.buffer_bytes.value < frame_bytes) {
    throw Contradiction(
        {"fabric.buffer", "nic.mtu"},
        fmt::format("fabric.buffer ({}) cannot hold one frame of nic.mtu + {} bytes; raise it to "
                    "{} or more",
                    format_size_bytes(scenario.buffer_bytes.value),
                    frame_bytes - settings.nic.mtu_bytes, frame_bytes));
  }
  const auto [min_bytes, min_is_auto] = scenario.ecn_min_bytes;
  const auto [max_bytes, max_is_auto] = scenario.ecn_max_bytes;
  if (!min_is_auto && !max_is_auto && min_bytes > max_bytes) {
    throw Contradiction(
        {"fabric.ecn_min", "fabric.ecn_max"},
        fmt::format(
            "fabric.ecn_min ({}) is above fabric.ecn_max ({}); lower the one or raise the other",
            format_size_bytes(min_bytes), format_size_bytes(max_bytes)));
  }
}

}  // namespace uenic::bench
