#include "tlm/sim/calendar.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <utility>

namespace uenic::sim {

Calendar::Calendar(const sc_core::sc_module_name& name) : sc_module(name), heads_(kSlots, kNone) {
  if (sc_core::sc_time(1, sc_core::SC_NS).value() != kNanosecond) {
    throw std::logic_error("uenic needs SystemC's time resolution to be 1 ps");
  }
  SC_METHOD(run);
  sensitive << due_;
  dont_initialize();
}

void Calendar::enter(Picos time, Call call, void* object, void* argument) {
  const Entry entry{std::max(time, now()), entered_++, call, object, argument};
  const std::uint64_t slot = entry.time >> kSlotShift;
  ++size_;
  if (slot <= open_slot_) {
    open_.insert(std::upper_bound(open_.begin(), open_.end(), entry), entry);
  } else if (slot - open_slot_ >= kSlots) {
    distant_.push(entry);
  } else {
    if (free_node_ == kNone) {
      free_node_ = static_cast<std::uint32_t>(nodes_.size());
      nodes_.push_back({.next = kNone});
    }
    const std::uint32_t node = std::exchange(free_node_, nodes_[free_node_].next);
    nodes_[node] = {entry, std::exchange(heads_[slot % kSlots], node)};
    occupied_[slot % kSlots / 64] |= std::uint64_t{1} << slot % 64;
  }
  if (!is_calling_) wake_at(entry.time);
}

void Calendar::wake_at(Picos time) { due_.notify(delay_until(time)); }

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
  for (std::uint32_t node = std::exchange(heads_[place], kNone); node != kNone;) {
    open_.push_back(nodes_[node].entry);
    node = std::exchange(nodes_[node].next, std::exchange(free_node_, node));
  }
  occupied_[place / 64] &= ~(std::uint64_t{1} << place % 64);
  for (; !distant_.empty() && distant_.top().time >> kSlotShift == open_slot_; distant_.pop()) {
    open_.push_back(distant_.top());
  }
  if (open_.size() > 1) std::sort(open_.begin(), open_.end());
}

void Calendar::run() {
  const Picos limit = kernel_time() + std::min(quantum_, kNever - kernel_time());
  is_calling_ = true;
  while (size_ != 0 && !halted_) {
    if (open_.empty()) {
      // A slot opens only when its time has come, so that earlier entries still go on the wheel.
      const std::uint64_t slot = next_occupied_slot();
      if (slot << kSlotShift > limit) {
        wake_at(slot << kSlotShift);
        break;
      }
      open_slot_ = slot;
      open_next_slot();
    }
    const Entry entry = open_.back();
    if (entry.time > limit) {
      wake_at(entry.time);
      break;
    }
    open_.pop_back();
    --size_;
    now_ = entry.time;
    entry.call(entry.object, entry.argument);
  }
  is_calling_ = false;
}

}  // namespace uenic::sim
