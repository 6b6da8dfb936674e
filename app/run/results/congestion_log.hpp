#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <deque>
#include <map>
#include <utility>

#include "app/run/run.hpp"

namespace uenic::app {

/// Times the queues, pauses and losses of a run, for its result. Times count from the run's start.
class CongestionLog {
 public:
  /// Calls can come out of order by up to `lookahead`.
  CongestionLog(RunResult& result, sim::Picos lookahead) : result_(result), lookahead_(lookahead) {}

  void stop();

  void on_threshold(sim::Picos time, bool is_above);
  void on_pause(sim::Picos time, std::size_t port, unsigned priority, bool begins);
  /// A frame is lost or trimmed.
  void on_loss(sim::Picos time, const wire::Descriptor& frame);
  void on_delivery(sim::Picos time, const wire::Label& label) {
    if (label.attempt != 0) delivered_.push_back({time, {label.flow, label.packet}});
  }

 private:
  using Packet = std::pair<std::uint32_t, std::uint64_t>;  // flow and number

  /// Of the resends that were delivered before `time`, up to which all losses must be known.
  void count_recoveries(sim::Picos time);

  RunResult& result_;
  sim::Picos lookahead_;
  std::size_t queues_above_ = 0;
  std::map<std::pair<std::size_t, unsigned>, sim::Picos>
      pauses_;  // since when, by port and priority
  boost::unordered_flat_map<Packet, sim::Picos> lost_;
  std::deque<std::pair<sim::Picos, Packet>> delivered_;  // resends
};

}  // namespace uenic::app
