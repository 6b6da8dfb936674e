#pragma once

#include <cstdint>
#include <functional>
#include <queue>
#include <systemc>
#include <unordered_map>
#include <vector>

#include "tlm/fabric/frame_queue.hpp"
#include "tlm/fabric/pfc/pause_state.hpp"
#include "tlm/host/dma.hpp"
#include "tlm/host/work_queues.hpp"
#include "tlm/roce/dcqcn.hpp"
#include "tlm/roce/observer.hpp"
#include "tlm/roce/requester.hpp"
#include "tlm/roce/responder.hpp"
#include "tlm/sim/sockets.hpp"

namespace uenic::roce {

/// A RoCEv2 NIC with reliable connections, DCQCN and PFC. It takes no time but that of the line
/// and a fixed latency. A connection's SENDs fill the peer's receive queue whose key is Peer::flow.
class RoceNic : public sc_core::sc_module, public host::WorkQueues {
 public:
  /// Queue pairs are set up and reset out of band, for which a NIC has to reach its peer.
  using Directory = std::function<RoceNic&(const wire::IpAddress&)>;

  sim::InitiatorSocket<wire::DescriptorPtr> line_out{"line_out"};
  sim::TargetSocket<wire::DescriptorPtr, RoceNic> line_in{"line_in", *this, &RoceNic::receive};

  RoceNic(const sc_core::sc_module_name& name, sim::Calendar& calendar, const NicConfig& config,
          const wire::IpAddress& address, const wire::MacAddress& mac, Directory directory,
          Observer& observer);

  /// To host memory, which must not wait.
  tlm::tlm_initiator_socket<>& memory() { return memory_.socket; }
  /// The host takes no frame from the NIC until then.
  void stall_until(sim::Picos time);

  host::ConnectionId connect(const host::Peer& peer) override;
  void post(host::ConnectionId id, const host::WorkRequest& work) override;
  void disconnect(host::ConnectionId id) override;
  [[nodiscard]] bool waits_for_slot(host::ConnectionId /*id*/) const override { return false; }
  void expose(std::uint64_t key, const host::Region& region) override {
    buffers_.regions[key] = region;
  }
  void withdraw(std::uint64_t key) override { buffers_.regions.erase(key); }
  void post_receive(host::WorkRequest work) override {
    buffers_.receive_queues[work.key].push_back(work);
  }
  std::optional<host::Completion> poll() override;
  void set_interrupt(std::function<void()> call) override { interrupt_ = std::move(call); }

 private:
  struct QueuePair {
    std::uint32_t number;
    host::Peer peer;
    Requester requester;
    Responder responder;
    Dcqcn dcqcn;
    CnpPacer cnp_pacer;
    std::uint32_t peer_number = 0;
    sim::Picos paced_until_ps = 0;
    sim::Picos timer_ps = sim::kNever;  // its earliest entry in timers_
    std::uint32_t shown_rate_mbps = 0;  // 0 until it sends data
    bool has_turn = false;              // in turns_
    bool is_closing = false;

    [[nodiscard]] bool can_send() const { return requester.can_send() || responder.can_send(); }
  };
  /// By number, since the queue pair may be gone by then.
  struct Due {
    sim::Picos time;
    std::uint64_t order;
    std::uint32_t number;

    bool operator<(const Due& other) const {  // the earlier is the greater
      return time != other.time ? time > other.time : order > other.order;
    }
  };

  QueuePair& create(const host::Peer& peer, PsnSpace psns);
  QueuePair* find(std::uint32_t number);
  /// After any change: completions, the timer and the turn to send. It may destroy the queue pair.
  void settle(QueuePair& pair);
  void raise_interrupt();
  void on_timers();
  void reset(QueuePair& pair);
  void show_rate(QueuePair& pair, bool is_cut);

  void receive(wire::DescriptorPtr& frame, sc_core::sc_time& delay);
  void end_latency();
  void take(wire::DescriptorPtr frame);
  void hold(wire::DescriptorPtr frame);
  void end_stall();
  void handle(const wire::Descriptor& frame);
  void respond(QueuePair& pair, const wire::Descriptor& frame, const wire::RoceHeaders& headers);
  void store(const wire::Descriptor& frame, const wire::RoceData& data, std::uint64_t address);
  void notify_of_congestion(QueuePair& pair, const wire::Label& marked);

  void serve_line();
  wire::DescriptorPtr next_frame(sim::Picos now);
  wire::DescriptorPtr next_packet(QueuePair& pair, sim::Picos now);
  [[nodiscard]] sim::Picos next_chance() const;
  [[nodiscard]] wire::DescriptorPtr frame_of(const QueuePair& pair, Outgoing out) const;

  sim::Calendar& calendar_;
  const NicConfig config_;
  const wire::IpAddress address_;
  const wire::MacAddress mac_;
  const std::uint8_t cnp_priority_;
  Directory directory_;
  Observer& observer_;
  host::Dma memory_;
  Buffers buffers_;
  std::deque<host::Completion> completions_;
  std::function<void()> interrupt_;

  std::unordered_map<std::uint32_t, QueuePair> pairs_;
  std::uint32_t last_number_ = 1;  // 0 and 1 are InfiniBand's, for management
  std::priority_queue<Due> turns_;
  std::priority_queue<Due> timers_;
  std::uint64_t entered_ = 0;

  fabric::FrameQueue cnps_;
  fabric::FrameQueue acknowledges_;
  fabric::FrameQueue delayed_;  // by the latency
  fabric::FrameQueue held_;
  fabric::PauseTimers pauses_;
  fabric::PauseRequests pause_requests_;
  sim::Picos line_free_ps_ = 0;
  sim::Picos stalled_until_ps_ = 0;
  sim::Alarm<RoceNic, &RoceNic::serve_line> line_alarm_{calendar_, *this};
  sim::Alarm<RoceNic, &RoceNic::on_timers> timer_alarm_{calendar_, *this};
  sim::Alarm<RoceNic, &RoceNic::raise_interrupt> interrupt_alarm_{calendar_, *this};
};

}  // namespace uenic::roce
