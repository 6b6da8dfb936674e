#include "app/run/patience.hpp"

#include <algorithm>

#include "testbench/scenario/fit/path_times.hpp"

namespace uenic::app {

using sim::Picos;

/// Six probes can come before each expiry, after waits that double.
constexpr Picos kProbingRounds = 64;

// The first and the last host are as far apart as any.
Picos longest_first_timeout(const testbench::Scenario& scenario, const fabric::Routes& routes) {
  const config::Settings& settings = scenario.settings;
  const Picos target_ns =
      std::max(settings.cc.rtt_target_ns,
               testbench::path_target_ns(settings, routes, 0, scenario.topology.hosts - 1));
  const Picos spread = settings.retransmit.timeout_is_auto && settings.retransmit.spread ? 2 : 1;
  return (spread * std::max<Picos>(settings.retransmit.timeout_ns, 2 * target_ns) +
          settings.retransmit.tick_ns) *
         sim::kNanosecond;
}

Picos give_up_time(const testbench::Scenario& scenario, const fabric::Routes& routes) {
  const config::Settings& settings = scenario.settings;
  if (uses_roce(settings)) {
    const roce::RecoveryConfig& recovery = scenario.roce.nic.recovery;
    return 4 * (recovery.retry_count + 1ULL) * (recovery.ack_timeout_ps + recovery.reset_time_ps);
  }
  const Picos pause =
      sim::line_time(2ULL * settings.nic.mtu_bytes, settings.cc.min_rate_mbps) +
      sim::line_time(scenario.fabric.switches.buffer_bytes, settings.nic.line_rate_mbps) +
      kProbingRounds * sim::kNanosecond * settings.retransmit.probe_ns.value;
  auto timeout = static_cast<double>(longest_first_timeout(scenario, routes));
  Picos total = 0;
  for (std::uint32_t retries = 0; retries <= settings.retransmit.max_retries; ++retries) {
    total += static_cast<Picos>(timeout) + pause;
    timeout = std::min(timeout * settings.retransmit.backoff, 2.0 * kOneSecondPs);
  }
  return 4 * total;
}

}  // namespace uenic::app
