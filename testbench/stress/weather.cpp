#include "testbench/stress/weather.hpp"

#include <algorithm>

namespace uenic::bench {
namespace {

/// Enough connections to fill the pool twice over send into the void.
Weather flood(std::uint64_t now_ns, const nic::Hardware& hardware) {
  return {
      .until_ns = now_ns + 4000 + 2ULL * hardware.pool_packets,
      .slots = std::clamp(2 * hardware.pool_packets / hardware.window, 4U, hardware.connections),
      .send_rate = 1,
      .message_start = 0.05,
      .loss = 1,
      .floods = true};
}

/// The ACKs of one connection come in every cycle, and disagree about congestion.
Weather volleys(Random& random, std::uint64_t now_ns, std::uint32_t connections) {
  return {.until_ns = now_ns + 4000,
          .first_slot = random.below(connections),
          .send_rate = 0.2,
          .message_start = 0.05,
          .burst_ns = 64,
          .marking = 0.3,
          .plain_acks = 1,
          .reconnecting = 0.005};
}

/// Reports of every level, some of them stale, among ACKs with every share of marks and every
/// delay.
Weather mixed_signals(Random& random, std::uint64_t now_ns) {
  return {.until_ns = now_ns + 6000,
          .slots = 4,
          .send_rate = 0.2,
          .message_start = 0.05,
          .marking = 0.5,
          .signals = 1,
          .report_rate = random.one_of({0.001, 0.004}),
          .reconnecting = 0.002};
}

}  // namespace

Weather draw_weather(Random& random, std::uint64_t stretch, std::uint64_t now_ns,
                     const nic::Hardware& hardware) {
  const std::uint32_t connections = hardware.connections;
  if (stretch % 200 == 40) return flood(now_ns, hardware);
  if (stretch % 20 == 10) return volleys(random, now_ns, connections);
  if (stretch % 20 == 15) return mixed_signals(random, now_ns);
  if (random.chance(0.08)) {
    // Silence, for a while or up to just before the NIC's clock wraps.
    const std::uint64_t wrap_ns = ((now_ns >> 32) + 1) << 32;
    const std::uint64_t until_ns = random.chance(0.5) ? wrap_ns - random.below(1500) : 0;
    return {.until_ns = std::max(until_ns, now_ns + random.below(100'000))};
  }
  return {
      .until_ns = now_ns + 500 + random.below(4000),
      .first_slot = random.chance(0.7) ? 0 : random.below(connections),
      .slots = std::min(random.one_of({1U, 1U, 2U, 4U, 16U, 64U}), connections),
      .send_rate = random.one_of({0.01, 0.05, 0.1, 0.2, 0.3, 0.9}),
      .message_start = random.one_of({1.0, 0.3, 0.05, 0.002}),
      .delay_ns = random.one_of({0U, 20U, 100U, 300U, 700U}),
      .jitter_ns = random.one_of({0U, 0U, 10U, 100U, 600U}),
      .burst_ns = random.one_of({1U, 1U, 32U, 128U}),
      .loss = random.one_of({0.0, 0.0, 0.005, 0.02, 0.1, 0.4}),
      .reply_loss = random.one_of({0.0, 0.0, 0.1, 0.75, 0.97}),
      .duplication = random.one_of({0.0, 0.02, 0.2}),
      .trimming = random.one_of({0.0, 0.0, 0.02, 0.2}),
      .marking = random.one_of({0.0, 0.0, 0.05, 0.5, 1.0}),
      .plain_acks = random.one_of({0.0, 0.0, 0.3, 1.0}),
      .dressing = random.one_of({0.0, 0.0, 0.1, 1.0}),
      .oddness = random.one_of({0.0, 0.005, 0.05}),
      .request_rate = random.one_of({0.0, 0.0, 0.01, 0.05, 0.15}),
      .report_rate = random.one_of({0.0, 0.0, 0.001, 0.005}),
      .stalling_percent = random.one_of({0U, 0U, 0U, 10U, 60U}),
      .reconnecting = random.one_of({0.0, 0.0005, 0.005}),
  };
}

}  // namespace uenic::bench
