#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "tlm/blocks/clock.hpp"
#include "tlm/blocks/lazy_table.hpp"
#include "tlm/wire/psn.hpp"
#include "uenic/model/block.hpp"

namespace uenic::model {

/// The part of retransmit_timers that issues events: the RTL's timer_wheel and window_walker. A
/// walk takes no time, where the RTL's shares the arbiter with the inputs.
class TimerWheel {
 public:
  TimerWheel(const BlockContext& context, EventPort& events)
      : config_(context.config),
        cycle_(context.cycle.value()),
        clock_(*context.clock),
        calendar_(*context.calendar),
        events_(events) {}

  /// Every event, with the delay at which it left the chain.
  void follow(const Txn& txn, const sc_core::sc_time& delay);
  void on_tick();
  void schedule_tick();

 private:
  /// `end` has what all the events of the walk share.
  void walk(Event end, sim::Picos time);
  Txn issue(const Event& event, sim::Picos time);
  [[nodiscard]] bool is_last_running_timer(const Txn& step);

  const Config& config_;
  sim::Picos cycle_;
  Clock& clock_;
  sim::Calendar& calendar_;
  EventPort& events_;
  bool is_walking_ = false;
  SlotTable<wire::Psn> newest_starts_;               // the first PSN of each one's latest message
  std::multimap<std::uint64_t, std::uint16_t> due_;  // slots, by the tick of their next walk
  std::vector<Event> proposals_;
  sim::Alarm<TimerWheel, &TimerWheel::on_tick> tick_{calendar_, *this};
};

}  // namespace uenic::model
