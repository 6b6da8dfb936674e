#include "tlm/sim/calendar.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace uenic::sim {
namespace {

constexpr std::size_t kCallsAhead = 8;
constexpr unsigned kPrefetchedBytes = 128;
constexpr unsigned kDigitBits = 5;
constexpr std::size_t kDigitValues = 1 << kDigitBits;

}  // namespace

Calendar::Calendar(const sc_core::sc_module_name& name) : sc_module(name), slots_(kSlots) {
  if (sc_core::sc_time(1, sc_core::SC_NS).value() != kNanosecond) {
    throw std::logic_error("uenic needs SystemC's time resolution to be 1 ps");
  }
  SC_METHOD(run);
  sensitive << due_ << due_later_;
  dont_initialize();
}

Origin& Calendar::origin() {
  Lane* const lane = calling_lane();
  return lane != nullptr ? lane->origin() : no_lane_;
}

void Calendar::enter_on_wheel(Lane* lane, Picos time, Call call, void* object, void* argument) {
  const std::uint64_t number = origin().number(lane != nullptr ? Rank::kInLane : Rank::kInNoLane);
  put_on_wheel({{std::max(time, now()), number, call, object, argument}, lane});
}

void Calendar::enter_first(Picos time, Call call, void* object, void* argument) {
  const std::uint64_t number = origin().number(Rank::kFirst);
  put_on_wheel({{std::max(time, common_time()), number, call, object, argument}, nullptr});
}

void Calendar::enter_from_outside(Lane& lane, Picos time, Call call, void* object, void* argument) {
  if (lookahead_ == 0 || keeps_to_wheel_)
    return enter_on_wheel(&lane, time, call, object, argument);
  if (time < common_time()) {
    throw std::logic_error("a call reached a lane sooner than the calendar's lookahead allows");
  }
  lanes_.send(origin(), lane, time, call, object, argument);
  if (!is_calling_) wake_at(time);
}

inline void Calendar::put_on_wheel(const WheelEntry& entry) {
  const std::uint64_t slot = entry.time >> kSlotShift;
  ++size_;
  if (slot <= open_slot_) {
    open_.insert(std::upper_bound(open_.begin(), open_.end(), entry), entry);
  } else if (slot - open_slot_ >= kSlots) {
    distant_.push(entry);
  } else {
    Slot& list = slots_[slot % kSlots];
    if (list.room == 0) add_chunk(slot % kSlots);
    chunks_[list.first].entries[--list.room] = entry;
  }
  if (!is_calling_) wake_at(entry.time);
}

void Calendar::add_chunk(std::size_t place) {
  if (free_chunk_ == kNone) {
    free_chunk_ = static_cast<std::uint32_t>(chunks_.size());
    chunks_.push_back({.next = kNone});
  }
  const std::uint32_t chunk = std::exchange(free_chunk_, chunks_[free_chunk_].next);
  chunks_[chunk].next = slots_[place].first;
  slots_[place] = {chunk, kChunkEntries};
  occupied_[place / 64] |= std::uint64_t{1} << place % 64;
}

void Calendar::wake(sc_core::sc_event& event, Picos time) {
  time = std::max(time, now());
  wakes_.push({time, wakes_asked_++, nullptr, &event, nullptr});
  limit_ = std::min(limit_, time);
  if (!is_calling_) wake_at(time);
}

void Calendar::notify_due_events() {
  for (; !wakes_.empty() && wakes_.top().time <= kernel_time(); wakes_.pop()) {
    static_cast<sc_core::sc_event*>(wakes_.top().object)->notify();
  }
  if (!wakes_.empty()) wake_at(wakes_.top().time);
}

// The kernel keeps a notification that an earlier one overrides until its time has come. With one
// event, a far alarm would leave one behind at every step towards it.
void Calendar::wake_at(Picos time) {
  const sc_core::sc_time delay = delay_until(time);
  (delay.value() >> kSlotShift < kSlots ? due_ : due_later_).notify(delay);
}

std::uint64_t Calendar::next_occupied_slot() const {
  const std::uint64_t distant = distant_.empty() ? kNever : distant_.top().time >> kSlotShift;
  if (distant_.size() == size_) return distant;
  for (std::uint64_t slot = open_slot_ + 1;; slot += 64 - slot % 64) {
    if (const std::uint64_t bits = occupied_[slot % kSlots / 64] >> slot % 64) {
      return std::min(distant, slot + static_cast<unsigned>(std::countr_zero(bits)));
    }
  }
}

void Calendar::open_next_slot() {
  const std::size_t place = open_slot_ % kSlots;
  for (Slot list = std::exchange(slots_[place], {}); list.first != kNone;) {
    Chunk& chunk = chunks_[list.first];
    open_.insert(open_.end(), chunk.entries.begin() + list.room, chunk.entries.end());
    list = {std::exchange(chunk.next, std::exchange(free_chunk_, list.first)), 0};
  }
  occupied_[place / 64] &= ~(std::uint64_t{1} << place % 64);
  for (; !distant_.empty() && distant_.top().time >> kSlotShift == open_slot_; distant_.pop()) {
    open_.push_back(distant_.top());
  }
  if (open_.size() < kDigitValues) {
    std::sort(open_.begin(), open_.end());
    return;
  }
  for (unsigned shift = 0; shift < kSlotShift; shift += kDigitBits) sort_by_digit(shift);
  sort_equal_times();
}

// One stable pass of a radix sort, which has no branches to mispredict.
void Calendar::sort_by_digit(unsigned shift) {
  const auto digit = [shift](const Entry& entry) { return (~entry.time >> shift) % kDigitValues; };
  std::array<std::uint32_t, kDigitValues> places{};
  for (const Entry& entry : open_) ++places[digit(entry)];
  std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
  sorted_.resize(open_.size());
  for (const WheelEntry& entry : open_) sorted_[places[digit(entry)]++] = entry;
  open_.swap(sorted_);
}

void Calendar::sort_equal_times() {
  for (auto first = open_.begin(); first != open_.end();) {
    const auto last = std::find_if(
        first + 1, open_.end(), [first](const Entry& entry) { return entry.time != first->time; });
    if (!std::is_sorted(first, last)) std::sort(first, last);
    first = last;
  }
}

void Calendar::run() {
  limit_ = kernel_time();
  if (quantum_ != 0)
    limit_ += std::min<Picos>(quantum_, sc_core::sc_time_to_pending_activity().value());
  if (!wakes_.empty()) limit_ = std::min(limit_, wakes_.top().time);
  is_calling_ = true;
  if (const Picos next = make_calls(); next != kNever) wake_at(next);
  is_calling_ = false;
  notify_due_events();
}

Picos Calendar::make_calls() {
  while (!halted_) {
    const bool opens_slot = open_.empty() && size_ != 0;
    const std::uint64_t slot = opens_slot ? next_occupied_slot() : 0;
    const Picos common = opens_slot      ? slot << kSlotShift
                         : open_.empty() ? kNever
                                         : open_.back().time;
    // A slot opens only when its time has come, so that earlier entries still go on the wheel.
    if (const Picos next = std::min(common, lanes_.earliest()); next > limit_) return next;
    if (lanes_.earliest() < common) {
      horizon_ = std::min({lanes_.earliest() + lookahead_, common, limit_ + 1});
      lanes_.run(horizon_, lookahead_, now_, halted_);
    } else if (opens_slot) {
      open_slot_ = slot;
      open_next_slot();
    } else {
      call_next();
    }
  }
  return kNever;
}

// A large fabric's frames and ports do not fit the cache, and waiting for them costs more than
// the calls themselves.
void Calendar::call_next() {
  const WheelEntry entry = open_.back();
  open_.pop_back();
  if (open_.size() >= kCallsAhead) {
    const Entry& coming = open_[open_.size() - kCallsAhead];
    prefetch(coming.object, kPrefetchedBytes);
    if (coming.argument != nullptr) prefetch(coming.argument, kPrefetchedBytes);
  }
  --size_;
  now_ = entry.time;
  wheel_lane_ = entry.lane;
  entry.call(entry.object, entry.argument);
  wheel_lane_ = nullptr;
}

}  // namespace uenic::sim
