#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "app/report/report.hpp"
#include "app/report/time_buckets.hpp"
#include "tlm/sim/time.hpp"

namespace uenic::app {

/// A measured quantity over time, in bounded memory. It keeps every sample while they are few;
/// then the lowest, highest and last of each stretch of time, so no peak is lost.
class Envelope {
 public:
  static constexpr std::size_t kCapacity = 8192;

  void add(sim::Picos time, std::int64_t value) {
    const Sample sample{time, value};
    buckets_.add(time, {sample, sample, sample});
  }

  [[nodiscard]] bool empty() const { return buckets_.buckets().empty(); }

  struct Thinned {
    std::vector<Point> points;  ///< all of them true samples
    bool lost_samples = false;
  };
  /// Up to three points for each of `max_buckets`, with their values divided by `per_unit`.
  [[nodiscard]] Thinned thinned(std::size_t max_buckets, double per_unit) const;

 private:
  struct Sample {
    sim::Picos time = 0;
    std::int64_t value = 0;

    bool operator==(const Sample&) const = default;
  };
  struct Extremes {
    Sample low, high, last;
    std::uint64_t samples = 1;

    void merge(const Extremes& later) {
      if (later.low.value < low.value) low = later.low;
      if (later.high.value > high.value) high = later.high;
      if (later.last.time >= last.time) last = later.last;
      samples += later.samples;
    }
  };

  TimeBuckets<Extremes> buckets_{kCapacity};
};

struct EnvelopeSeries {
  const Envelope* samples = nullptr;
  std::string name;
  SeriesStyle style = SeriesStyle::kLine;
  sim::Picos until = 0;  ///< steps hold their last value up to this time
  std::string colour_of;
  sim::Picos cut = sim::kNever;  ///< later samples are left out
};

/// Adds the series that have samples to `panel`, with values divided by `per_unit`. They share
/// one allowance of points, which bounds the page's size.
[[nodiscard]] Panel with_envelopes(Panel panel, std::span<const EnvelopeSeries> all,
                                   double per_unit = 1);

}  // namespace uenic::app
