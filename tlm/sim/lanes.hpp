#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <memory>
#include <queue>
#include <vector>

#include "tlm/sim/entry.hpp"

namespace uenic::sim {

/// A vector whose growth is small enough to be inlined, so that an entry is built in its place.
class Entries {
 public:
  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] Entry* data() const { return data_.get(); }
  Entry& operator[](std::size_t index) const { return data_[index]; }

  /// Returns the new last entry, for the caller to set.
  Entry& grow() {
    if (size_ == capacity_) reallocate();
    return data_[size_++];
  }
  void shrink_by(std::uint32_t count) { size_ -= count; }

 private:
  void reallocate();

  std::unique_ptr<Entry[]> data_;
  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = 0;
};

/// The calls of one part of a model, which the other parts reach only with a delay.
class alignas(64) Lane {
 public:
  Lane(std::uint32_t index, unsigned argument_bytes)
      : origin_(index + 1),  // 0 is for what is in no lane
        index_(index),
        argument_bytes_(static_cast<std::uint16_t>(argument_bytes)) {}

  /// Of all that its calls enter, anywhere.
  Origin& origin() { return origin_; }

 private:
  friend class Lanes;

  Entries arrivals_;    // from outside: those done, those in order, then the others
  Entries own_;         // a heap
  Picos due_ = kNever;  // of the earliest entry
  Origin origin_;
  std::uint32_t done_ = 0;
  std::uint32_t in_order_ = 0;
  std::uint32_t index_;
  std::uint16_t argument_bytes_;
  bool is_near_ = false;
};

/// Makes the calls of a stretch of time lane by lane, so that each lane's state is fetched into the
/// cache once for them all. No call can tell, as long as none reaches another lane within the
/// stretch.
class Lanes {
 public:
  /// So much of each arrival's argument is prefetched.
  Lane& add(unsigned argument_bytes) {
    parked_until_.push_back(kNever);
    return lanes_.emplace_back(lanes_.size(), argument_bytes);
  }

  [[nodiscard]] bool is_running() const { return running_ != nullptr; }
  [[nodiscard]] Lane* running() const { return running_; }
  /// No call is due before this.
  [[nodiscard]] Picos earliest() const { return earliest_; }

  /// In the running lane.
  void enter(Picos time, Call call, void* object, void* argument) {
    Entries& own = running_->own_;
    std::size_t place = own.size();
    own.grow();
    for (; place != 0 && own[(place - 1) / 2].time > time; place = (place - 1) / 2) {
      own[place] = own[(place - 1) / 2];
    }
    own[place] = {time, running_->origin_.number(Rank::kInLane), call, object, argument};
  }

  void send(Origin& origin, Lane& lane, Picos time, Call call, void* object, void* argument) {
    const std::uint64_t number = origin.number(Rank::kInLane);
    lane.arrivals_.grow() = {time, number, call, object, argument};
    lane.due_ = std::min(lane.due_, time);
    earliest_ = std::min(earliest_, time);
    if (!lane.is_near_) approach(lane);
  }

  /// Makes the calls before `horizon`, with `now` at the time of each and at last of the latest.
  void run(Picos horizon, Picos lookahead, Picos& now, const bool& halted);

 private:
  struct Parked {
    Picos until;
    Lane* lane;

    bool operator<(const Parked& other) const { return until > other.until; }
  };

  void approach(Lane& lane);
  void choose_due(Picos horizon, Picos lookahead);
  [[gnu::always_inline]] inline void prefetch_after(std::size_t index);
  void run_lane(Lane& lane, Picos horizon, Picos& now, const bool& halted);
  static void sort_arrivals(Lane& lane);

  std::deque<Lane> lanes_;
  std::vector<Lane*> near_;  // looked at in every stretch; the others are parked or have nothing
  std::vector<Lane*> due_;
  std::priority_queue<Parked> parked_;
  std::vector<Picos> parked_until_;  // of each lane
  Lane* running_ = nullptr;
  Picos earliest_ = kNever;
};

}  // namespace uenic::sim
