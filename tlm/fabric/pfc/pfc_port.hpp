#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "tlm/fabric/context.hpp"
#include "tlm/fabric/ecn_marker.hpp"
#include "tlm/fabric/frame_queue.hpp"
#include "tlm/fabric/link.hpp"
#include "tlm/fabric/npm_monitor.hpp"
#include "tlm/fabric/pfc/pause_state.hpp"
#include "tlm/fabric/pfc/shared_buffer.hpp"
#include "tlm/sim/fifo.hpp"

namespace uenic::fabric {

class DeadlockWatch;

/// Both directions of a port of a switch with PFC. It has a queue for each priority, and serves the
/// highest that is not paused; and it pauses its peer by what came in through it.
class PfcPort {
 public:
  /// What the ports of one switch share.
  struct Shared {
    Context& context;
    const SwitchConfig& config;
    DeadlockWatch& deadlocks;
    wire::MacAddress mac;
    SharedBuffer buffer{config.pfc};
  };
  struct Peer {
    std::uint32_t rate_mbps;  ///< at which it sends, and so counts quanta
    std::uint64_t headroom_bytes;
  };
  /// Of a queued frame. One that is not lossless has no port.
  struct Origin {
    PfcPort* port;
    std::uint32_t bytes;
  };

  /// `identity` has the fields that name the port; `index` is its place in Fabric::counters().
  PfcPort(Shared& shared, Link link, const PortCounters& identity, std::size_t index,
          PortPlace place, Peer peer);

  Link& link() { return link_; }
  /// As EgressPort::report_to().
  void report_to(std::function<bool(std::uint32_t host, const wire::NpmRecord&)> report);
  /// `ingress` is null for a frame that the switch has made itself.
  void accept(wire::DescriptorPtr frame, PfcPort* ingress);
  void obey(const wire::Pause& pause);

  /// Busy time counts from now on.
  void start_time() { counters_.busy_ps = unsent_ps(); }
  [[nodiscard]] PortCounters counters() const;

  // For DeadlockWatch.
  [[nodiscard]] std::size_t index() const { return index_; }
  [[nodiscard]] bool is_paused(unsigned priority) const { return now() < pauses_.until(priority); }
  [[nodiscard]] bool pauses_peer(unsigned priority) const { return requests_.holds(priority); }
  [[nodiscard]] bool would_pause_peer(unsigned priority, std::uint64_t bytes) const {
    return shared_.buffer.stays_paused(accounts_[priority], bytes);
  }
  [[nodiscard]] const sim::Fifo<Origin>& origins(unsigned priority) const {
    return queues_[priority].origins;
  }

 private:
  struct Queue {
    FrameQueue frames;
    sim::Fifo<Origin> origins;
  };

  [[nodiscard]] sim::Picos now() const { return shared_.context.calendar.now(); }
  [[nodiscard]] sim::Picos unsent_ps() const { return free_at_ps_ - std::min(free_at_ps_, now()); }
  [[nodiscard]] sim::Picos next_chance() const;
  bool take_room(unsigned priority, std::uint32_t bytes, PfcPort* ingress);
  void follow_account(unsigned priority);
  void serve();
  void send_pause();
  wire::DescriptorPtr dequeue(unsigned priority);
  void transmit(wire::DescriptorPtr frame, sim::Picos reaction_ps = 0);

  Shared& shared_;
  Link link_;
  PortCounters counters_;
  std::size_t index_;
  std::uint64_t place_;
  EcnMarker marker_;
  std::uint32_t lossy_bytes_;
  std::uint64_t headroom_bytes_;
  std::unique_ptr<NpmMonitor> npm_;

  std::array<Queue, wire::kPriorities> queues_;
  std::array<IngressAccount, wire::kPriorities> accounts_;
  PauseTimers pauses_;
  PauseRequests requests_;
  sim::Picos free_at_ps_ = 0;
  sim::Alarm<PfcPort, &PfcPort::serve> alarm_{shared_.context.calendar, *this};
};

}  // namespace uenic::fabric
