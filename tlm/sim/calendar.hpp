#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <queue>
#include <systemc>
#include <type_traits>
#include <vector>

#include "tlm/sim/lanes.hpp"

namespace uenic::sim {

inline Picos kernel_time() { return sc_core::sc_get_curr_simcontext()->time_stamp().value(); }
/// sc_time::from_value() is a call into the library, which also fixes the resolution.
inline sc_core::sc_time duration(Picos time) {
  static_assert(sizeof(sc_core::sc_time) == sizeof time);
  sc_core::sc_time result;
  std::memcpy(static_cast<void*>(&result), &time, sizeof time);
  return result;
}
/// The time that a transaction's annotated delay stands for, and the reverse.
inline Picos time_after(const sc_core::sc_time& delay) { return kernel_time() + delay.value(); }
inline sc_core::sc_time delay_until(Picos time) { return duration(time - kernel_time()); }

/// All the timed calls of a model behind one SystemC event: a timing wheel, which costs a tenth of
/// the kernel's own queue when thousands of packets are in flight. Calls may not wait.
///
/// A model can be cut into lanes. What a call in a lane enters stays in that lane. Calls come in
/// order of time. At one time, those in no lane come first; then they go by the lane that entered
/// them, and last by the order in which it did. With a lookahead, Lanes keep that order for each
/// lane faster than the wheel does.
class Calendar : public sc_core::sc_module {
 public:
  SC_HAS_PROCESS(Calendar);
  explicit Calendar(const sc_core::sc_module_name& name);

  /// That of the latest call, which can be ahead of the kernel's, or else the kernel's.
  [[nodiscard]] Picos now() const { return is_calling_ ? now_ : std::max(now_, kernel_time()); }
  /// The first time that no lane could have passed, whether or not any runs ahead.
  [[nodiscard]] Picos common_time() const {
    return now() + (calling_lane() != nullptr ? lookahead_ : 0);
  }
  /// The entries on the wheel.
  [[nodiscard]] std::size_t size() const { return size_; }

  /// A time in the past means now. An entry cannot be withdrawn; see Alarm. The start of `object`
  /// and of `argument` is prefetched shortly before the call.
  void enter(Picos time, Call call, void* object, void* argument) {
    if (!lanes_.is_running()) return enter_on_wheel(wheel_lane_, time, call, object, argument);
    lanes_.enter(std::max(time, now_), call, object, argument);
  }

  template <auto Method, typename Object>
  void at(Picos time, Object& object) {
    enter(time, &call_method<Method, Object>, &object, nullptr);
  }
  template <auto Method, typename Object, typename Argument>
  void at(Picos time, Object& object, Argument* argument) {
    enter(time, &call_method_with<Method, Object, Argument>, &object,
          const_cast<std::remove_const_t<Argument>*>(argument));
  }

  /// In no lane, from common_time() on. It comes before every call that at() or enter() has for
  /// that time, so it can be added late and still take the place that it would have had from the
  /// start.
  template <auto Method, typename Object>
  void first_at(Picos time, Object& object) {
    enter_first(time, &call_method<Method, Object>, &object, nullptr);
  }
  template <auto Method, typename Object, typename Argument>
  void first_at(Picos time, Object& object, Argument* argument) {
    enter_first(time, &call_method_with<Method, Object, Argument>, &object,
                const_cast<std::remove_const_t<Argument>*>(argument));
  }

  /// No call of one lane may act on another sooner than `lookahead` later, and then only by
  /// in_lane().
  void set_lookahead(Picos lookahead) { lookahead_ = lookahead; }
  [[nodiscard]] Picos lookahead() const { return lookahead_; }
  /// No lane runs ahead of another, which changes no lane's order. Call it before in_lane().
  void keep_to_wheel() { keeps_to_wheel_ = true; }
  /// So much of each argument that reaches it is prefetched.
  Lane& add_lane(unsigned argument_bytes) { return lanes_.add(argument_bytes); }
  template <auto Method, typename Object>
  void in_lane(Lane& lane, Picos time, Object& object) {
    send(lane, time, &call_method<Method, Object>, &object, nullptr);
  }
  template <auto Method, typename Object, typename Argument>
  void in_lane(Lane& lane, Picos time, Object& object, Argument* argument) {
    send(lane, time, &call_method_with<Method, Object, Argument>, &object,
         const_cast<std::remove_const_t<Argument>*>(argument));
  }

  /// Lets calls run this far ahead of the kernel, which is faster, though never past the kernel's
  /// next activity. Calls must then notify events through wake() only.
  void set_quantum(Picos quantum) { quantum_ = quantum; }
  /// Notifies `event` at `time`, after the calls of that time, and runs no further ahead than that.
  /// Threads woken at one time run in the order of asking. The kernel's own order would depend on
  /// every other event in its queue, such as those of a pause.
  void wake(sc_core::sc_event& event, Picos time);
  /// No further call is made, though events are still notified.
  void halt() { halted_ = true; }

 private:
  static constexpr unsigned kSlotShift = 10;
  static constexpr std::size_t kSlots = 1 << 14;
  static constexpr std::uint32_t kChunkEntries = 16;
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};

  struct WheelEntry : Entry {
    Lane* lane;  // in which it is called, if any
  };
  /// A part of one slot's entries. A list of single entries would miss the cache at every step.
  struct Chunk {
    std::array<WheelEntry, kChunkEntries> entries;
    std::uint32_t next;
  };
  /// Only a slot's first chunk can have room.
  struct Slot {
    std::uint32_t first = kNone;
    std::uint32_t room = 0;
  };

  [[nodiscard]] Lane* calling_lane() const {
    return lanes_.is_running() ? lanes_.running() : wheel_lane_;
  }
  void send(Lane& lane, Picos time, Call call, void* object, void* argument) {
    if (!lanes_.is_running() || time < horizon_) {
      return enter_from_outside(lane, time, call, object, argument);
    }
    lanes_.send(lanes_.running()->origin(), lane, time, call, object, argument);
  }
  Origin& origin();
  void enter_on_wheel(Lane* lane, Picos time, Call call, void* object, void* argument);
  void enter_first(Picos time, Call call, void* object, void* argument);
  void put_on_wheel(const WheelEntry& entry);
  void enter_from_outside(Lane& lane, Picos time, Call call, void* object, void* argument);
  void run();
  /// Returns the time of the next call if it is beyond the limit.
  Picos make_calls();
  void call_next();
  void notify_due_events();
  void add_chunk(std::size_t place);
  void open_next_slot();
  void sort_by_digit(unsigned shift);
  void sort_equal_times();
  [[nodiscard]] std::uint64_t next_occupied_slot() const;
  void wake_at(Picos time);

  std::vector<WheelEntry> open_;  // all entries up to the end of open_slot_, the earliest last
  std::vector<WheelEntry> sorted_;
  std::uint64_t open_slot_ = 0;
  std::vector<Slot> slots_;
  std::array<std::uint64_t, kSlots / 64> occupied_{};
  std::vector<Chunk> chunks_;
  std::uint32_t free_chunk_ = kNone;
  std::priority_queue<WheelEntry> distant_;  // beyond one turn of the wheel when entered
  std::priority_queue<Entry> wakes_;         // `object` is the event

  std::size_t size_ = 0;
  Lanes lanes_;
  Picos lookahead_ = 0;
  Picos horizon_ = 0;           // of the lanes' stretch
  Lane* wheel_lane_ = nullptr;  // of the call that the wheel is making
  Origin no_lane_{0};
  std::uint64_t wakes_asked_ = 0;
  Picos now_ = 0;
  Picos quantum_ = 0;
  Picos limit_ = 0;  // of the calls in this activation
  bool keeps_to_wheel_ = false;
  bool is_calling_ = false;
  bool halted_ = false;
  sc_core::sc_event due_;
  sc_core::sc_event due_later_;
};

/// Calls `Method` at the earliest time that it was set to since it last rang.
template <typename Object, void (Object::*Method)()>
class Alarm {
 public:
  Alarm(Calendar& calendar, Object& object) : calendar_(calendar), object_(object) {}

  void set(Picos time) {
    if (time >= time_) return;
    time_ = std::max(time, calendar_.now());
    calendar_.at<&Alarm::ring>(time_, *this);
  }

 private:
  void ring() {
    if (time_ != calendar_.now()) return;  // overtaken by an earlier setting
    time_ = kNever;
    (object_.*Method)();
  }

  Calendar& calendar_;
  Object& object_;
  Picos time_ = kNever;
};

}  // namespace uenic::sim
