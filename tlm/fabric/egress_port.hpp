#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "tlm/fabric/context.hpp"
#include "tlm/fabric/ecn_marker.hpp"
#include "tlm/fabric/frame_queue.hpp"
#include "tlm/fabric/link.hpp"
#include "tlm/fabric/npm_monitor.hpp"

namespace uenic::fabric {

/// A switch's two queues for one link, and the line that serves them. A frame leaves its queue when
/// its first bit is sent, so one that finds the line idle is never queued.
class EgressPort {
 public:
  /// `identity` has the fields that name the port; `index` is its place in Fabric::counters().
  EgressPort(Context& context, const SwitchConfig& config, Link link, const PortCounters& identity,
             std::size_t index, PortPlace place);

  Link& link() { return link_; }
  /// Turns NPM on. `report` returns whether it sent one.
  void report_to(std::function<bool(std::uint32_t host, const wire::NpmRecord&)> report);
  /// Takes the frame.
  void accept(wire::Descriptor* arrival);

  /// Busy time counts from now on.
  void start_time() { counters_.busy_ps = unsent_ps(); }
  [[nodiscard]] PortCounters counters() const;

 private:
  [[nodiscard]] bool has_backlog() const { return !control_.empty() || !data_.empty(); }
  [[nodiscard]] sim::Picos unsent_ps() const;
  void enqueue(wire::DescriptorPtr frame, FrameQueue& queue);
  [[gnu::noinline]] void overflow(wire::DescriptorPtr frame);
  [[gnu::noinline]] void drop(const wire::Descriptor& frame);
  void serve_when_free();
  void serve(const wire::Descriptor* likely);
  wire::DescriptorPtr dequeue_data();
  void transmit(wire::DescriptorPtr frame);

  Context& context_;
  sim::Picos free_at_ps_ = 0;  // with a backlog, serve() is on the calendar for this time
  FrameQueue control_;
  FrameQueue data_;
  std::unique_ptr<NpmMonitor> npm_;
  Link link_;
  PortCounters counters_;
  const SwitchConfig& config_;
  std::uint32_t buffer_bytes_;
  EcnMarker marker_;
  std::uint32_t trimmed_bytes_ = 0;  // sent ahead of the data frame that waits
  bool is_last_hop_;
  std::size_t index_;
  std::uint64_t place_;
};

}  // namespace uenic::fabric
