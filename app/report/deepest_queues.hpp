#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "app/report/envelope.hpp"

namespace uenic::app {

/// The depth over time of the queues with the highest peaks. Which those are is known only at the
/// end, so it follows the deepest so far. A queue that overtakes one of them has no earlier
/// history, but was never deeper before.
class DeepestQueues {
 public:
  static constexpr std::size_t kFollowed = 64;
  static constexpr std::size_t kShown = 8;
  static constexpr const char* kTitle = "Queue depth";

  /// Samples of different ports can come out of order by up to `lookahead`.
  explicit DeepestQueues(sim::Picos lookahead) : lookahead_(lookahead) {}

  void add(sim::Picos time, std::size_t port, std::uint32_t bytes);
  /// After the last sample. With a lookahead, some are held back until then.
  void stop() { release_before(sim::kNever); }

  /// The deepest comes first.
  [[nodiscard]] Panel panel(const std::function<std::string(std::size_t)>& port_name,
                            sim::Picos end) const;

 private:
  static constexpr std::uint8_t kNoPlace = 0xFF;
  static_assert(kFollowed <= kNoPlace);

  struct Queue {
    std::size_t port = 0;
    std::uint32_t peak_bytes = 0;
    bool joined_late = false;
    Envelope depth_bytes;
  };

  struct Sample {
    sim::Picos time;
    std::uint32_t port;
    std::uint32_t bytes;
  };

  void release_before(sim::Picos time);
  void take(const Sample& sample);
  bool admit(std::size_t port, std::uint32_t bytes);

  sim::Picos lookahead_;
  std::vector<Sample> held_;
  std::size_t release_size_ = 0;
  std::vector<Queue> queues_;
  std::vector<std::uint8_t> place_of_port_;  // in queues_
  std::uint32_t admission_bytes_ = 0;        // no queue of a full list has a lower peak
};

}  // namespace uenic::app
