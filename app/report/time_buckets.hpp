#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace uenic::app {

/// Summaries of equal stretches of time, which double in width whenever there are too many. Only
/// stretches with a sample are kept, so silence costs no detail. `Summary` has merge(later).
template <typename Summary>
class TimeBuckets {
 public:
  struct Bucket {
    std::uint64_t index = 0;  ///< it starts at index * width()
    Summary summary;
  };

  explicit TimeBuckets(std::size_t capacity) : capacity_(capacity) {}

  /// Fastest in order of time, but any order gives the same buckets.
  void add(std::uint64_t time, const Summary& sample) {
    const std::uint64_t index = time >> shift_;
    auto after = buckets_.end();
    if (!buckets_.empty() && buckets_.back().index > index) {
      after = std::ranges::upper_bound(buckets_, index, {}, &Bucket::index);
    }
    if (after != buckets_.begin() && after[-1].index == index) {
      after[-1].summary.merge(sample);
    } else {
      buckets_.insert(after, {index, sample});
      shrink_to(capacity_);
    }
  }

  /// `count` is at least 2.
  void shrink_to(std::size_t count) {
    while (buckets_.size() > count) double_width();
  }

  void widen_to(std::uint64_t least_width) {
    while (width() < least_width) double_width();
  }

  [[nodiscard]] std::uint64_t width() const { return std::uint64_t{1} << shift_; }
  [[nodiscard]] const std::vector<Bucket>& buckets() const { return buckets_; }

 private:
  void double_width() {
    ++shift_;
    std::size_t kept = 0;
    for (Bucket bucket : buckets_) {
      bucket.index /= 2;
      if (kept != 0 && buckets_[kept - 1].index == bucket.index) {
        buckets_[kept - 1].summary.merge(bucket.summary);
      } else {
        buckets_[kept++] = bucket;
      }
    }
    buckets_.resize(kept);
  }

  std::size_t capacity_;
  unsigned shift_ = 0;
  std::vector<Bucket> buckets_;
};

}  // namespace uenic::app
