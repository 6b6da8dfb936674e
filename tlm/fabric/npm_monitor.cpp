#include "tlm/fabric/npm_monitor.hpp"

#include <algorithm>
#include <utility>

#include "tlm/fabric/addresses.hpp"

namespace uenic::fabric {
namespace {

// A dozen full frames, so that a window has enough arrivals at any rate.
constexpr std::uint64_t kLeastWindowBytes = 50'000;
constexpr std::uint64_t kCertainDrop = 65535;

std::uint64_t flow_key(const wire::Descriptor& frame) {
  return std::uint64_t{host_of(frame.headers.ip.src)} << 16 | frame.headers.pds.spdcid;
}

}  // namespace

NpmMonitor::NpmMonitor(const SwitchConfig& config, std::uint32_t rate_mbps, Report report)
    : config_(config),
      report_(std::move(report)),
      window_ps_(std::max(config.npm_interval_ps, sim::line_time(kLeastWindowBytes, rate_mbps))) {}

void NpmMonitor::on_enqueue(sim::Picos now, const wire::Descriptor& frame,
                            std::uint32_t queue_bytes) {
  count_arrival(now);
  if (!frame.headers.pds.is_request()) return;
  Flow& flow = flow_of(now, frame);
  flow.bytes += frame.queue_bytes;
  report_if_due(now, frame, flow, queue_bytes);
}

void NpmMonitor::on_drop(sim::Picos now, const wire::Descriptor& frame, std::uint32_t queue_bytes) {
  count_arrival(now);
  ++current_.drops;
  if (frame.headers.pds.is_request()) report_if_due(now, frame, flow_of(now, frame), queue_bytes);
}

void NpmMonitor::on_dequeue(const wire::Descriptor& frame) {
  if (frame.headers.pds.is_request()) flows_.at(flow_key(frame)).bytes -= frame.queue_bytes;
}

void NpmMonitor::on_replace(sim::Picos now, const wire::Descriptor& queued,
                            const wire::Descriptor& arrival) {
  on_dequeue(queued);
  flow_of(now, arrival).bytes += arrival.queue_bytes;
}

void NpmMonitor::count_arrival(sim::Picos now) {
  if (now >= window_end_ps_) {
    const bool is_adjacent = now - window_end_ps_ < window_ps_ && current_.arrivals != 0;
    previous_ = is_adjacent ? current_ : Window{};
    current_ = {};
    window_end_ps_ = (is_adjacent ? window_end_ps_ : now) + window_ps_;
  }
  ++current_.arrivals;
}

// An entry outlives its frames: it holds the rate limit, and the next frame needs no allocation.
NpmMonitor::Flow& NpmMonitor::flow_of(sim::Picos now, const wire::Descriptor& frame) {
  if (flows_.size() >= sweep_flows_) {
    std::erase_if(flows_, [now](const auto& entry) {
      return entry.second.bytes == 0 && now >= entry.second.quiet_until_ps;
    });
    sweep_flows_ = std::max(kLeastSweepFlows, 2 * flows_.size());
  }
  return flows_[flow_key(frame)];
}

void NpmMonitor::report_if_due(sim::Picos now, const wire::Descriptor& frame, Flow& flow,
                               std::uint32_t queue_bytes) {
  if (queue_bytes < config_.npm_threshold_bytes) return;
  const std::uint64_t drops = previous_.drops + current_.drops;
  const bool has_doubled = queue_bytes != 0 && queue_bytes / 2 >= flow.queue_bytes;
  const bool began_to_drop = drops != 0 && !flow.was_dropping;
  if (now < flow.quiet_until_ps && !has_doubled && !began_to_drop) return;

  flow.queue_bytes = queue_bytes;
  flow.was_dropping = drops != 0;
  flow.quiet_until_ps = now + config_.npm_interval_ps;
  const std::uint64_t arrivals = previous_.arrivals + current_.arrivals;
  // Rounded up, so that 0 means no drop at all.
  const auto drop_prob =
      static_cast<std::uint16_t>((drops * kCertainDrop + arrivals - 1) / arrivals);
  report_(host_of(frame.headers.ip.src), {.pdcid = frame.headers.pds.spdcid,
                                          .entropy = frame.headers.entropy,
                                          .drop_prob = drop_prob,
                                          .queue_depth = queue_bytes,
                                          .flow_depth = flow.bytes});
}

std::unique_ptr<NpmMonitor> monitor_of_port(
    const SwitchConfig& config, PortCounters& port,
    std::function<bool(std::uint32_t, const wire::NpmRecord&)> send) {
  return std::make_unique<NpmMonitor>(
      config, port.rate_mbps,
      [&port, send = std::move(send)](std::uint32_t host, wire::NpmRecord record) {
        record.port = static_cast<std::uint16_t>(port.port);
        if (send(host, record)) ++port.npm_reports;
      });
}

}  // namespace uenic::fabric
