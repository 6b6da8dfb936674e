#include "testbench/scenario/keys/pfc_keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "testbench/scenario/fit/frame_sizes.hpp"
#include "testbench/scenario/limits.hpp"
#include "tlm/config/text.hpp"

namespace uenic::testbench {
namespace {

std::uint64_t parse_priorities(std::string_view text, std::string_view key) {
  const std::string word = lower_case(trim(text));
  if (word == "all") return 0xFF;
  if (word == "none") return 0;
  std::uint64_t bits = 0;
  std::istringstream list(word + ',');
  for (std::string item; std::getline(list, item, ',');) {
    const std::string_view digit = trim(item);
    if (digit.size() != 1 || digit[0] < '0' || digit[0] > '7') {
      config::refuse_value(key, text, "is not a set of priorities",
                           "use numbers from 0 to 7, such as 3 or \"3,4\", or all or none");
    }
    bits |= wire::priority_bit(static_cast<unsigned>(digit[0] - '0'));
  }
  return bits;
}

std::string format_priorities(std::uint64_t bits) {
  if (bits == 0 || bits == 0xFF) return bits == 0 ? "none" : "all";
  std::vector<unsigned> priorities;
  for (unsigned priority = 0; priority < wire::kPriorities; ++priority) {
    if ((bits & wire::priority_bit(priority)) != 0) priorities.push_back(priority);
  }
  return fmt::format("{}", fmt::join(priorities, ","));
}

constexpr config::Notation kAsPriorities{parse_priorities, format_priorities};

/// As the switches see it. UET's requests have DSCP 0.
unsigned data_priority(const Scenario& scenario) {
  return uses_roce(scenario.settings) ? wire::priority_of(scenario.roce.nic.classes.dscp) : 0;
}

std::uint64_t largest_headroom_needed(const Scenario& scenario) {
  std::uint64_t bytes = 0;
  for (const fabric::Cable& cable : scenario.topology.cables) {
    bytes =
        std::max(bytes, headroom_needed(scenario.fabric.switches.pfc, scenario.topology, cable));
  }
  return bytes;
}

}  // namespace

std::vector<config::Field> pfc_fields(Scenario& scenario) {
  fabric::SwitchConfig& switches = scenario.fabric.switches;
  PfcPlan& plan = scenario.pfc;
  const auto size = [](std::string_view key, config::Automatic& member) {
    return config::automatic_field(key, member, config::kAsSize, 0, limits::kQueueBytes);
  };
  return {
      config::whole_field("fabric.ecn_priorities", switches.ecn_priorities.bits, kAsPriorities, 0,
                          0xFF),
      config::boolean_field("fabric.pfc", switches.pfc.enabled),
      config::automatic_field("fabric.pfc_priorities", plan.priorities, kAsPriorities, 0, 0xFF),
      size("fabric.xoff", plan.xoff_bytes),
      size("fabric.xon", plan.xon_bytes),
      size("fabric.headroom", plan.headroom_bytes),
      size("fabric.shared_buffer", plan.shared_bytes),
      size("fabric.shared_headroom", plan.shared_headroom_bytes),
      config::whole_field("fabric.pause_quanta", switches.pfc.quanta, config::kAsInteger, 16,
                          0xFFFF),
      config::whole_field("fabric.pause_reaction", switches.pfc.reaction_ps, config::kAsTimePs, 0,
                          limits::kLatencyPs),
  };
}

void refuse_impossible_pfc(const Scenario& scenario) {
  const fabric::SwitchConfig& switches = scenario.fabric.switches;
  if (switches.pfc.enabled && switches.trim) {
    throw config::Contradiction(
        {"fabric.pfc", "fabric.trim"},
        "a switch that both pauses and trims is not modelled; set fabric.pfc or "
        "fabric.trim to false");
  }
  const auto [xoff_bytes, xoff_is_auto] = scenario.pfc.xoff_bytes;
  const auto [xon_bytes, xon_is_auto] = scenario.pfc.xon_bytes;
  if (!xoff_is_auto && !xon_is_auto && xon_bytes > xoff_bytes) {
    throw config::Contradiction(
        {"fabric.xon", "fabric.xoff"},
        fmt::format("fabric.xon ({}) is above fabric.xoff ({}); lower the one or raise the other",
                    config::format_size_bytes(xon_bytes), config::format_size_bytes(xoff_bytes)));
  }
}

void fit_pfc(Scenario& scenario) {
  fabric::PfcConfig& pfc = scenario.fabric.switches.pfc;
  if (!pfc.enabled) return;
  const FrameSizes sizes = frame_sizes_of(scenario.settings);
  pfc.frame_line_bytes = sizes.data_line_bytes;
  pfc.host_rate_mbps = scenario.settings.nic.line_rate_mbps;

  PfcPlan& plan = scenario.pfc;
  const std::uint32_t gap_bytes = 2 * sizes.data_queue_bytes;
  plan.priorities.fit(wire::priority_bit(data_priority(scenario)));
  plan.xoff_bytes.fit(std::max(scenario.buffer_bytes.value / 2, plan.xon_bytes.value));
  plan.xon_bytes.fit(plan.xoff_bytes.value - std::min(plan.xoff_bytes.value, gap_bytes));
  pfc.priorities = {static_cast<std::uint8_t>(plan.priorities.value)};
  pfc.xoff_bytes = plan.xoff_bytes.value;
  pfc.xon_bytes = plan.xon_bytes.value;
  if (!plan.headroom_bytes.is_auto) pfc.headroom_bytes = plan.headroom_bytes.value;
  if (!plan.shared_bytes.is_auto) pfc.shared_bytes = plan.shared_bytes.value;
  if (!plan.shared_headroom_bytes.is_auto) {
    pfc.shared_headroom_bytes = plan.shared_headroom_bytes.value;
  }

  plan.headroom_bytes.fit(
      std::min<std::uint64_t>(largest_headroom_needed(scenario), limits::kQueueBytes));
  scenario.note_derived("fabric.pfc_priorities", plan.priorities, kAsPriorities);
  scenario.note_derived("fabric.xoff", plan.xoff_bytes, config::kAsSize);
  scenario.note_derived("fabric.xon", plan.xon_bytes, config::kAsSize);
  scenario.note_derived("fabric.headroom", plan.headroom_bytes, config::kAsSize);
}

void warn_of_pfc(const Scenario& scenario, std::vector<std::string>& warnings) {
  const fabric::SwitchConfig& switches = scenario.fabric.switches;
  const unsigned priority = data_priority(scenario);
  const auto warn_if_left_out = [&](const char* key, fabric::Priorities set, const char* effect) {
    if (set.has(priority)) return;
    warnings.push_back(fmt::format("data has priority {}, which is not among {} ({}), so {}",
                                   priority, key, format_priorities(set.bits), effect));
  };
  if (switches.ecn) {
    warn_if_left_out("fabric.ecn_priorities", switches.ecn_priorities, "it is never marked");
  }
  if (!switches.pfc.enabled) return;
  warn_if_left_out("fabric.pfc_priorities", switches.pfc.priorities, "it is never paused");
  if (uses_roce(scenario.settings) && scenario.roce.priority.value != priority) {
    warnings.push_back(fmt::format(
        "roce.priority is {}, but switches give roce.dscp priority {}, so NICs ignore their pauses",
        scenario.roce.priority.value, priority));
  }
  const std::uint64_t needed_bytes = largest_headroom_needed(scenario);
  if (switches.pfc.headroom_bytes.value_or(needed_bytes) < needed_bytes) {
    warnings.push_back(fmt::format(
        "fabric.headroom ({}) is below the {} bytes that a cable needs, so PFC can drop; raise it "
        "or use auto",
        config::format_size_bytes(*switches.pfc.headroom_bytes), needed_bytes));
  }
}

}  // namespace uenic::testbench
