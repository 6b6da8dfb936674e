#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <unordered_map>

#include "tlm/fabric/fabric_config.hpp"
#include "tlm/fabric/observer.hpp"
#include "tlm/wire/descriptor.hpp"
#include "tlm/wire/npm.hpp"

namespace uenic::fabric {

/// Watches one data queue, and decides which senders hear of it and when.
class NpmMonitor {
 public:
  /// It gets the record without `port`. `host` is as host_of() gives it.
  using Report = std::function<void(std::uint32_t host, const wire::NpmRecord& record)>;

  NpmMonitor(const SwitchConfig& config, std::uint32_t rate_mbps, Report report);

  // One of these three for each arrival; `queue_bytes` is the depth after it.
  void on_pass(sim::Picos now) { count_arrival(now); }
  void on_enqueue(sim::Picos now, const wire::Descriptor& frame, std::uint32_t queue_bytes);
  void on_drop(sim::Picos now, const wire::Descriptor& frame, std::uint32_t queue_bytes);

  void on_dequeue(const wire::Descriptor& frame);
  /// One request takes the place of another, before on_drop() of that.
  void on_replace(sim::Picos now, const wire::Descriptor& queued, const wire::Descriptor& arrival);

  [[nodiscard]] std::size_t tracked_flows() const { return flows_.size(); }

 private:
  static constexpr std::size_t kLeastSweepFlows = 16;

  struct Flow {
    std::uint32_t bytes = 0;
    // Of the last report.
    std::uint32_t queue_bytes = 0;
    bool was_dropping = false;
    sim::Picos quiet_until_ps = 0;
  };
  struct Window {
    std::uint64_t arrivals = 0;
    std::uint64_t drops = 0;
  };

  void count_arrival(sim::Picos now);
  Flow& flow_of(sim::Picos now, const wire::Descriptor& frame);
  void report_if_due(sim::Picos now, const wire::Descriptor& frame, Flow& flow,
                     std::uint32_t queue_bytes);

  const SwitchConfig& config_;
  Report report_;
  std::unordered_map<std::uint64_t, Flow> flows_;
  std::size_t sweep_flows_ = kLeastSweepFlows;
  sim::Picos window_ps_;
  sim::Picos window_end_ps_ = 0;
  Window current_;
  Window previous_;
};

/// One that fills in the port and counts its reports there. `send` returns whether it sent one.
std::unique_ptr<NpmMonitor> monitor_of_port(
    const SwitchConfig& config, PortCounters& port,
    std::function<bool(std::uint32_t host, const wire::NpmRecord&)> send);

}  // namespace uenic::fabric
