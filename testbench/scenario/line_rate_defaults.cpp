#include "testbench/scenario/line_rate_defaults.hpp"

#include <algorithm>

#include "testbench/scenario/frame_sizes.hpp"

namespace uenic::bench {
namespace {

/// However slow the line, a queue holds a burst, and the packets of one ACK draw no mark.
constexpr std::uint64_t kLeastBufferFrames = 48;
constexpr std::uint64_t kLeastUnmarkedFrames = 4;
constexpr std::uint64_t kLeastAllMarkedFrames = 16;

}  // namespace

void follow_line_rate(Scenario& scenario, const std::function<bool(std::string_view)>& is_given) {
  Settings& settings = scenario.settings;
  const auto scale = [&](std::string_view key, std::uint32_t& member, std::uint64_t least) {
    if (is_given(key)) return;
    const std::uint64_t scaled =
        std::uint64_t{member} * settings.nic.line_rate_mbps / Settings().nic.line_rate_mbps;
    member = static_cast<std::uint32_t>(std::max(scaled, least));
  };
  const std::uint64_t frame_bytes = frame_sizes_of(settings).data_queue_bytes;
  // A threshold that follows the line gives way to its partner that was given.
  const auto scale_thresholds = [&](std::string_view low_key, std::uint32_t& low,
                                    std::string_view high_key, std::uint32_t& high) {
    scale(low_key, low, kLeastUnmarkedFrames * frame_bytes);
    scale(high_key, high, kLeastAllMarkedFrames * frame_bytes);
    if (!is_given(high_key)) high = std::max(low, high);
    if (!is_given(low_key) && high != 0) low = std::min(low, high);
  };

  scale("fabric.buffer", scenario.buffer_bytes.value, kLeastBufferFrames * frame_bytes);
  scale_thresholds("fabric.ecn_min", scenario.ecn_min_bytes.value, "fabric.ecn_max",
                   scenario.ecn_max_bytes.value);
  scale_thresholds("cc.npm_low", settings.cc.npm_low_bytes, "cc.npm_high",
                   settings.cc.npm_high_bytes);
  scale("fabric.npm_threshold", scenario.fabric.switches.npm_threshold_bytes,
        kLeastUnmarkedFrames * frame_bytes);
  scale("cc.increase", settings.cc.increase_mbps, 1);
  // DCQCN has no limit on its step, and recovers from a floor as low as the rate table's too
  // slowly.
  if (settings.uses_roce() && !is_given("cc.min_rate")) settings.cc.min_rate_mbps = 1000;
  scale("cc.min_rate", settings.cc.min_rate_mbps, 1);
}

}  // namespace uenic::bench
