#include "tlm/sim/lanes.hpp"

#include <utility>

namespace uenic::sim {
namespace {

constexpr std::uint32_t kMostInsertions = 48;
constexpr std::size_t kLanesInCache = 100;
constexpr std::uint32_t kArrivalsAhead = 4;
constexpr unsigned kObjectBytes = 256;

bool is_earlier(const Entry& a, const Entry& b) { return b < a; }

}  // namespace

void Entries::reallocate() {
  capacity_ += capacity_ / 4 + 4;
  auto larger = std::make_unique<Entry[]>(capacity_);
  std::copy_n(data(), size_, larger.get());
  data_ = std::move(larger);
}

void Lanes::approach(Lane& lane) {
  lane.is_near_ = true;
  near_.push_back(&lane);
}

void Lanes::run(Picos horizon, Picos lookahead, Picos& now, const bool& halted) {
  choose_due(horizon, lookahead);
  Picos latest = now;
  for (std::size_t index = 0; index < due_.size() && !halted; ++index) {
    if (due_.size() > kLanesInCache) prefetch_after(index);
    run_lane(*due_[index], horizon, now, halted);
    latest = std::max(latest, now);
  }
  now = latest;
  earliest_ = parked_.empty() ? kNever : parked_.top().until;
  for (const Lane* const lane : near_) earliest_ = std::min(earliest_, lane->due_);
}

void Lanes::choose_due(Picos horizon, Picos lookahead) {
  for (; !parked_.empty() && parked_.top().until < horizon; parked_.pop()) {
    Lane& lane = *parked_.top().lane;
    parked_until_[lane.index_] = kNever;
    if (!lane.is_near_) approach(lane);
  }
  due_.clear();
  std::erase_if(near_, [&](Lane* lane) {
    if (lane->due_ < horizon) due_.push_back(lane);
    if (lane->due_ < horizon + 2 * lookahead) return false;
    lane->is_near_ = false;
    Picos& until = parked_until_[lane->index_];
    if (lane->due_ < until) parked_.push({until = lane->due_, lane});
    return true;
  });
  // Lanes join in the order in which frames reach them. Against it, each has emptied its arrivals
  // before the next come, and needs half the room.
  std::ranges::reverse(due_);
}

// Each step needs what the one before it fetched.
inline void Lanes::prefetch_after(std::size_t index) {
  if (index + 3 < due_.size()) prefetch(due_[index + 3], sizeof(Lane));
  if (index + 2 < due_.size()) {
    const Lane& lane = *due_[index + 2];
    const std::size_t count = std::min(lane.arrivals_.size() - lane.done_, kMostInsertions);
    prefetch(lane.arrivals_.data() + lane.done_, static_cast<unsigned>(count * sizeof(Entry)));
    prefetch(lane.own_.data(), sizeof(Entry));
  }
  if (index + 1 >= due_.size()) return;
  Lane& lane = *due_[index + 1];
  sort_arrivals(lane);
  const std::size_t end = std::min(lane.arrivals_.size(), lane.done_ + kArrivalsAhead);
  if (lane.done_ < end) prefetch(lane.arrivals_[lane.done_].object, kObjectBytes);
  for (std::size_t place = lane.done_; place < end; ++place) {
    prefetch(lane.arrivals_[place].argument, lane.argument_bytes_);
  }
}

void Lanes::sort_arrivals(Lane& lane) {
  Entry* const first = lane.arrivals_.data() + lane.done_;
  Entry* const fresh = lane.arrivals_.data() + lane.in_order_;
  lane.in_order_ = lane.arrivals_.size();
  Entry* const end = lane.arrivals_.data() + lane.in_order_;
  if (end - fresh > std::ptrdiff_t{kMostInsertions}) {
    std::sort(fresh, end, is_earlier);
    return std::inplace_merge(first, fresh, end, is_earlier);
  }
  for (Entry* next = fresh; next != end; ++next) {
    if (next == first || !is_earlier(*next, next[-1])) continue;
    const Entry entry = *next;
    Entry* place = next;
    for (; place != first && is_earlier(entry, place[-1]); --place) *place = place[-1];
    *place = entry;
  }
}

void Lanes::run_lane(Lane& lane, Picos horizon, Picos& now, const bool& halted) {
  if (lane.in_order_ != lane.arrivals_.size()) sort_arrivals(lane);
  Entries& arrivals = lane.arrivals_;
  Entries& own = lane.own_;
  running_ = &lane;
  lane.due_ = kNever;
  while (!halted && (lane.done_ != lane.in_order_ || own.size() != 0)) {
    const bool is_own = lane.done_ == lane.in_order_ ||
                        (own.size() != 0 && is_earlier(own[0], arrivals[lane.done_]));
    const Entry& next = is_own ? own[0] : arrivals[lane.done_];
    if (next.time >= horizon) {
      lane.due_ = std::min(lane.due_, next.time);
      break;
    }
    now = next.time;
    const Call call = next.call;
    void* const object = next.object;
    void* const argument = next.argument;
    if (is_own) {
      if (own.size() > 1) std::pop_heap(own.data(), own.data() + own.size());
      own.shrink_by(1);
    } else if (const std::uint32_t coming = lane.done_++ + kArrivalsAhead;
               coming < lane.in_order_) {
      prefetch(arrivals[coming].argument, lane.argument_bytes_);
    }
    call(object, argument);
  }
  running_ = nullptr;
  const std::uint32_t left = arrivals.size() - lane.done_;
  if (lane.done_ < left) return;
  for (std::uint32_t place = 0; place < left; ++place)
    arrivals[place] = arrivals[lane.done_ + place];
  arrivals.shrink_by(lane.done_);
  lane.in_order_ -= std::exchange(lane.done_, 0);
}

}  // namespace uenic::sim
