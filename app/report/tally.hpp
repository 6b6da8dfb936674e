#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "app/report/report.hpp"
#include "app/report/time_buckets.hpp"
#include "tlm/sim/time.hpp"

namespace uenic::app {

/// Events or bytes, summed over intervals of a power of two microseconds, in bounded memory.
class Tally {
 public:
  void add(sim::Picos time, std::uint64_t amount = 1) {
    buckets_.add(time / sim::kMicrosecond, {amount});
  }

  [[nodiscard]] std::uint64_t interval_us() const { return buckets_.width(); }

  /// The sums that are not 0, each at its interval's start. `width_us` is a power of two, and at
  /// least interval_us().
  [[nodiscard]] std::vector<Point> sums(std::uint64_t width_us) const;

 private:
  static constexpr std::size_t kCapacity = 512;

  struct Sum {
    std::uint64_t amount = 0;

    void merge(const Sum& later) { amount += later.amount; }
  };

  TimeBuckets<Sum> buckets_{kCapacity};
};

struct TallySeries {
  const Tally* events = nullptr;
  std::string name;
};

/// Bars of one width for the series that have events.
[[nodiscard]] Panel packet_count_panel(std::string title, std::span<const TallySeries> all);

/// Bytes as Gb/s, from time 0 to `end`.
[[nodiscard]] Panel throughput_panel(std::string title, const TallySeries& bytes, sim::Picos end);

}  // namespace uenic::app
