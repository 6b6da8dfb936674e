#include "testbench/scenario/path_times.hpp"

#include <algorithm>

#include "testbench/scenario/frame_sizes.hpp"

namespace uenic::bench {
namespace {

// The queue that a connection aims for: about where marking starts, and on a slow line room for
// the packets that one ACK covers and those that wait in the NIC.
constexpr sim::Picos kQueueAllowancePs = 830 * sim::kNanosecond;
constexpr std::uint64_t kQueueAllowanceFrames = 9;
constexpr sim::Picos kLongestTargetNs = 1'000'000'000;
/// From a packet's turn to its first beat, from its last beat to its ACK, and on to the sample.
constexpr std::uint64_t kRoundTripCycles = 48;

// The datapath moves a frame twice, out and in, and at the sender one other may be ahead of it.
sim::Picos time_in_nics(const Settings& settings) {
  if (!settings.nic.latency_ns.is_auto) return 2 * sim::kNanosecond * settings.nic.latency_ns.value;
  const std::uint64_t beats = 8 * frame_sizes_of(settings).data_line_bytes / settings.hw.data_width;
  return (kRoundTripCycles + 3 * beats) * settings.nic.clock_period_ps;
}

}  // namespace

sim::Picos unloaded_rtt(const Settings& settings, const fabric::Routes& routes, std::uint32_t src,
                        std::uint32_t dst, fabric::Routes::Path path) {
  const FrameSizes sizes = frame_sizes_of(settings);
  return time_in_nics(settings) +
         routes.unloaded_rtt(src, dst, sizes.data_line_bytes, sizes.ack_line_bytes, path);
}

std::uint32_t path_target_ns(const Settings& settings, const fabric::Routes& routes,
                             std::uint32_t src, std::uint32_t dst) {
  const sim::Picos allowance =
      std::max(kQueueAllowancePs,
               sim::line_time(kQueueAllowanceFrames * frame_sizes_of(settings).data_line_bytes,
                              std::min(settings.nic.line_rate_mbps, routes.slowest_mbps(src, dst))));
  const sim::Picos target = unloaded_rtt(settings, routes, src, dst) + allowance;
  return static_cast<std::uint32_t>(std::clamp<sim::Picos>(
      target / sim::kNanosecond, Settings().cc.rtt_target_ns, kLongestTargetNs));
}

}  // namespace uenic::bench
