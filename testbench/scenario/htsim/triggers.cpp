#include "testbench/scenario/htsim/triggers.hpp"

namespace uenic::testbench {

Triggers::Triggers(const std::vector<Flow>& flows) : flows_(flows) {
  for (std::uint32_t flow = 0; flow < flows.size(); ++flow) {
    if (flows[flow].trigger != Flow::kNoTrigger) states_[flows[flow].trigger].flows.push_back(flow);
  }
  for (const Flow& flow : flows) {
    for (const std::uint32_t trigger : {flow.send_done_trigger, flow.recv_done_trigger}) {
      if (const auto entry = states_.find(trigger); entry != states_.end())
        ++entry->second.possible;
    }
  }
}

std::span<const std::uint32_t> Triggers::fire(std::uint32_t trigger) {
  const auto entry = states_.find(trigger);
  if (entry == states_.end()) return {};
  State& state = entry->second;
  ++state.fired;
  const auto waiting = std::span(state.flows).subspan(state.started);
  std::size_t count = 0;
  while (count < waiting.size() && flows_[waiting[count]].firing <= state.fired) ++count;
  state.started += count;
  return waiting.first(count);
}

std::span<const std::uint32_t> Triggers::forfeit(std::uint32_t trigger) {
  const auto entry = states_.find(trigger);
  if (entry == states_.end()) return {};
  State& state = entry->second;
  --state.possible;
  const auto hopeful = std::span(state.flows).first(state.flows.size() - state.given_up);
  std::size_t kept = hopeful.size();
  while (kept > 0 && flows_[hopeful[kept - 1]].firing > state.possible) --kept;
  state.given_up += hopeful.size() - kept;
  return hopeful.subspan(kept);
}

}  // namespace uenic::testbench
