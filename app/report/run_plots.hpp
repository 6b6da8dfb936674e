#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "app/report/deepest_queues.hpp"
#include "app/report/envelope.hpp"
#include "app/report/tally.hpp"
#include "tlm/fabric/observer.hpp"

namespace uenic::app {

/// The time series of a closed-loop run, in bounded memory. Calls need not come in order of time.
class RunPlots final : public fabric::Observer {
 public:
  /// The first to report a rate or an RTT get lines of their own. Totals cover all flows.
  static constexpr std::size_t kShownFlows = 12;
  static constexpr const char* kGoodputTitle = "Goodput";

  /// Only panels() asks for names. Queues can report out of order by up to `lookahead`.
  RunPlots(std::function<std::string(std::uint32_t flow)> flow_name,
           std::function<std::string(std::size_t port)> port_name, sim::Picos lookahead = 0);

  void on_queue(sim::Picos time, std::size_t port, std::uint32_t bytes) override;
  void on_mark(sim::Picos time, std::size_t port, const wire::Descriptor& frame) override;
  void on_trim(sim::Picos time, const wire::Descriptor& frame) override;
  /// In order of time.
  void on_pause(sim::Picos time, std::size_t port, unsigned priority, bool begins) override;
  void on_loss(sim::Picos time, fabric::LossCause cause, const wire::Descriptor& frame) override;

  /// When the flow starts, and at least at every change.
  void on_rate(sim::Picos time, std::uint32_t flow, std::uint32_t rate_mbps);
  void on_rtt(sim::Picos time, std::uint32_t flow, std::uint32_t rtt_ns);
  void on_cnp(sim::Picos time) { cnps_.add(time); }
  void on_retransmit(sim::Picos time, std::uint32_t flow);
  /// Payload that reached the receiver for the first time.
  void on_delivery(sim::Picos time, std::uint32_t flow, std::uint32_t bytes);
  /// The flow's lines end here.
  void on_flow_end(sim::Picos time, std::uint32_t flow);
  /// After the last event, if there is a lookahead.
  void stop() { queues_.stop(); }

  /// Sending rate, goodput, RTT, queue depth, ECN marks with CNPs, pauses if there were any, and
  /// drops with trims and retransmissions.
  [[nodiscard]] std::vector<Panel> panels(sim::Picos end) const;

 private:
  struct Flow {
    std::pair<sim::Picos, std::uint32_t> rank;  // its first sample's time, and its number
    sim::Picos end = sim::kNever;
    Envelope rate_mbps;
    Envelope rtt_ns;
  };

  Flow* find(std::uint32_t flow);
  /// Null if the flow is not shown.
  Flow* follow(sim::Picos time, std::uint32_t flow);

  std::function<std::string(std::uint32_t)> flow_name_;
  std::function<std::string(std::size_t)> port_name_;
  std::vector<std::uint32_t> flow_ids_;  // apart from flows_, so that a search reads one cache line
  std::array<Flow, kShownFlows> flows_;
  std::size_t last_ranked_ = 0;  // in flows_
  bool has_more_flows_ = false;
  DeepestQueues queues_;
  Tally delivered_bytes_;
  Tally marks_;
  Tally cnps_;
  Tally trims_;
  std::int64_t pauses_now_ = 0;
  Envelope pauses_;
  std::array<Tally, fabric::kNumLossCauses> losses_;
  Tally retransmits_;
};

}  // namespace uenic::app
