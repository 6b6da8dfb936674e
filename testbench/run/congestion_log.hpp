#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <map>
#include <utility>

#include "testbench/run/run.hpp"

namespace uenic::bench {

/// Times the queues, pauses and losses of a run, for its result. Times count from the run's start.
class CongestionLog {
 public:
  explicit CongestionLog(RunResult& result) : result_(result) {}

  void stop();

  void on_threshold(sim::Picos time, bool is_above);
  void on_pause(sim::Picos time, std::size_t port, unsigned priority, bool begins);
  /// A frame is lost or trimmed.
  void on_loss(sim::Picos time, const wire::Descriptor& frame);
  void on_delivery(sim::Picos time, const wire::Label& label) {
    if (label.attempt != 0) on_resend_delivered(time, label);
  }

 private:
  using Packet = std::pair<std::uint32_t, std::uint64_t>;  // flow and number

  void on_resend_delivered(sim::Picos time, const wire::Label& label);

  RunResult& result_;
  std::size_t queues_above_ = 0;
  std::map<std::pair<std::size_t, unsigned>, sim::Picos>
      pauses_;  // since when, by port and priority
  boost::unordered_flat_map<Packet, sim::Picos> lost_;
};

}  // namespace uenic::bench
