#include "app/sweep/plan.hpp"

#include <set>

namespace uenic::app {

bool SweepPlan::takes(SweepMeasure::Source source) const {
  switch (source) {
    case SweepMeasure::kAnyFlow:
      return flows.any();
    case SweepMeasure::kFpga:
      return flows.fpga;
    case SweepMeasure::kDepth:
      return flows.depth;
    case SweepMeasure::kCells:
      return flows.cells;
    case SweepMeasure::kBench:
      return bench;
    default:
      return true;
  }
}

std::vector<std::string> SweepPlan::measured() const {
  std::vector<std::string> keys;
  for (const auto& [key, source] : kSweepMeasures) {
    if (takes(source)) keys.emplace_back(key);
  }
  return keys;
}

std::vector<std::string> SweepPlan::shown() const {
  std::set<std::string> named;
  if (flows.cells) named = {"fmax_mhz", "clock_mhz"};
  for (const Objective& objective : objectives) named.insert(objective.measure);
  for (const Pick& pick : picks) {
    named.insert(pick.objective.measure);
    for (const Bound& bound : pick.bounds) named.insert(bound.measure);
  }
  std::vector<std::string> keys = measured();
  std::erase_if(keys, [&](const std::string& key) { return !named.contains(key); });
  return keys;
}

}  // namespace uenic::app
