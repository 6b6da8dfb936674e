#include "testbench/scenario/fit/fit_hardware.hpp"

#include <algorithm>
#include <bit>

namespace uenic::testbench {
namespace {

/// A host that receives more can find one row of its look-up table full.
constexpr std::uint32_t kFlowsInOneRow = 8;

}  // namespace

void fit_hardware(Scenario& scenario, std::span<const std::string> assignments) {
  const auto fit = [&](std::string_view key, std::uint32_t& member, std::uint64_t wanted,
                       std::uint64_t least, std::uint64_t most) {
    const auto is_key = [key](const std::string& text) {
      return config::split_assignment(text).key == key;
    };
    if (std::ranges::any_of(assignments, is_key)) return;
    member = static_cast<std::uint32_t>(std::clamp(std::bit_ceil(wanted), least, most));
    std::ranges::find(scenario.resolved, key, &config::SettingText::key)->value =
        std::to_string(member);
  };
  const std::uint64_t hosts = scenario.topology.hosts;
  std::vector<std::uint64_t> sent(hosts);
  std::vector<std::uint64_t> received(hosts);
  for (const Flow& flow : scenario.flows) {
    ++sent[flow.src];
    ++received[flow.dst];
  }
  const std::uint64_t flows = std::max(std::ranges::max(sent), std::ranges::max(received));

  config::Settings& settings = scenario.settings;
  config::Settings::Hw& hw = settings.hw;
  fit("hw.connections", hw.connections,
      std::max(4 * flows, std::ranges::max(received) > kFlowsInOneRow ? 2 * hosts : 0), 64,
      config::Settings::kMaxConnections);
  // A trimmed packet holds the window's base for two round trips through full queues.
  const std::uint64_t bdp_packets = bdp_bytes(settings) / settings.nic.mtu_bytes;
  fit("hw.window", hw.window, 4 * bdp_packets, hw.window, config::Settings::kMaxWindow);
  fit("hw.packet_pool", hw.packet_pool, 16 * flows + 8ULL * hw.window, hw.packet_pool,
      config::Settings::kMaxPacketPool);
}

}  // namespace uenic::testbench
