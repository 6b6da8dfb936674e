#include "app/run/limits/limits_json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/run/limits/links.hpp"
#include "app/run/results/run_text.hpp"

namespace uenic::app {
namespace {

constexpr std::size_t kMaxListedLinks = 16;

boost::json::object describe_waits(const Measurements& measured) {
  Waits<double> sums;
  for (const FlowMeasurements& flow : measured.flows) {
    std::ranges::transform(sums.ns, flow.waits.ns, sums.ns.begin(), std::plus());
  }
  boost::json::object waits;
  for (std::size_t wait = 0; wait < kWaitNames.size(); ++wait) {
    waits[kWaitNames[wait]] = std::round(sums.ns[wait]) / 1000;
  }
  return waits;
}

boost::json::array describe_parallel_links(const testbench::Scenario& scenario,
                                           const RunResult& result) {
  std::vector<ParallelLinks> sets = Regions(scenario.topology, result.ports).sets();
  std::erase_if(sets, [](const ParallelLinks& set) { return set.mean_busy_ps == 0; });
  std::ranges::stable_sort(sets, std::greater(), [&](const ParallelLinks& set) {
    return result.ports[set.busiest].busy_ps;
  });
  sets.resize(std::min(sets.size(), kMaxListedLinks));
  const auto utilization = [&](auto busy_ps) {
    const auto elapsed_ps = static_cast<double>(std::max<sim::Picos>(result.end_ps, 1));
    return std::round(1e4 * static_cast<double>(busy_ps) / elapsed_ps) / 1e4;
  };
  boost::json::array list;
  for (const ParallelLinks& set : sets) {
    list.push_back({{"links", set.name},
                    {"count", set.ports.size()},
                    {"busiest", port_name(scenario, result.ports[set.busiest])},
                    {"max_utilization", utilization(result.ports[set.busiest].busy_ps)},
                    {"mean_utilization", utilization(set.mean_busy_ps)},
                    {"min_utilization", utilization(result.ports[set.idlest].busy_ps)}});
  }
  return list;
}

}  // namespace

boost::json::array describe_limits(const RunResult& result) {
  boost::json::array list;
  for (const auto& [cause, evidence, remedy] : result.limits) {
    list.push_back({{"cause", cause}, {"evidence", evidence}, {"remedy", remedy}});
  }
  return list;
}

boost::json::object describe_measurements(const testbench::Scenario& scenario,
                                          const RunResult& result) {
  const Measurements& measured = result.measured;
  boost::json::object nacks;
  for (const auto& [code, count] : measured.nacks) nacks[fmt::format("0x{:02X}", code)] = count;
  boost::json::array lossy;
  for (const LossyLink& link : lossy_links(scenario, result)) {
    if (lossy.size() == kMaxListedLinks) break;
    lossy.push_back(
        {{"link", link.name}, {"lost_frames", link.lost_frames}, {"was_down", link.was_down}});
  }
  const Peaks& peaks = measured.peaks;
  return {{"waits_us", describe_waits(measured)},
          {"peaks",
           {{"window_packets", peaks.window_pkts},
            {"pool_packets", peaks.pool_pkts},
            {"connections", peaks.connections},
            {"receive_buffer_bytes", peaks.receive_buffer_bytes}}},
          {"nacks_by_code", std::move(nacks)},
          {"parallel_links", describe_parallel_links(scenario, result)},
          {"lossy_links", std::move(lossy)}};
}

}  // namespace uenic::app
