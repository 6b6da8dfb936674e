#include "testbench/scenario/keys/fabric_keys.hpp"

#include <fmt/core.h>

#include "testbench/scenario/fit/frame_sizes.hpp"
#include "testbench/scenario/limits.hpp"

namespace uenic::testbench {
namespace {

constexpr std::uint32_t kMaxQueueBytes = limits::kQueueBytes;

}  // namespace

std::vector<config::Field> fabric_fields(Scenario& scenario) {
  fabric::SwitchConfig& s = scenario.fabric.switches;
  std::vector<config::Field> fields = {
      config::automatic_field("fabric.buffer", scenario.buffer_bytes, config::kAsSize, 0,
                              kMaxQueueBytes),
      config::boolean_field("fabric.ecn", s.ecn),
      config::automatic_field("fabric.ecn_min", scenario.ecn_min_bytes, config::kAsSize, 0,
                              kMaxQueueBytes),
      config::automatic_field("fabric.ecn_max", scenario.ecn_max_bytes, config::kAsSize, 0,
                              kMaxQueueBytes),
      config::fraction_field("fabric.ecn_pmax", s.ecn_top_chance),
      config::boolean_field("fabric.npm", s.npm),
      config::whole_field("fabric.npm_threshold", s.npm_threshold_bytes, config::kAsSize, 0,
                          kMaxQueueBytes),
      config::whole_field("fabric.npm_interval", s.npm_interval_ps, config::kAsTimePs, 0,
                          limits::kTimePs),
      config::boolean_field("fabric.trim", s.trim),
  };
  std::ranges::move(fabric_fields_of(scenario.settings), std::back_inserter(fields));
  return fields;
}

void refuse_impossible(const Scenario& scenario) {
  const config::Settings& settings = scenario.settings;
  const std::uint32_t frame_bytes = frame_sizes_of(settings).data_queue_bytes;
  if (!scenario.buffer_bytes.is_auto && scenario.buffer_bytes.value < frame_bytes) {
    throw config::Contradiction(
        {"fabric.buffer", "nic.mtu"},
        fmt::format("fabric.buffer ({}) cannot hold one frame of nic.mtu + {} bytes; raise it to "
                    "{} or more",
                    config::format_size_bytes(scenario.buffer_bytes.value),
                    frame_bytes - settings.nic.mtu_bytes, frame_bytes));
  }
  const auto [min_bytes, min_is_auto] = scenario.ecn_min_bytes;
  const auto [max_bytes, max_is_auto] = scenario.ecn_max_bytes;
  if (!min_is_auto && !max_is_auto && min_bytes > max_bytes) {
    throw config::Contradiction(
        {"fabric.ecn_min", "fabric.ecn_max"},
        fmt::format(
            "fabric.ecn_min ({}) is above fabric.ecn_max ({}); lower the one or raise the other",
            config::format_size_bytes(min_bytes), config::format_size_bytes(max_bytes)));
  }
}

}  // namespace uenic::testbench
