#include "testbench/cosim/rtl_nic.hpp"

#include <algorithm>

namespace uenic::bench {

using sc_core::sc_time;
using sc_core::sc_time_stamp;

RtlNic::RtlNic(const sc_core::sc_module_name& name, const RtlSetup& setup, Simulation& simulation,
               RtlObserver* checker)
    : Nic(name),
      simulation_(simulation),
      harness_(setup),
      period_(setup.period_ps, sc_core::SC_PS) {
  if (checker != nullptr) harness_.add_observer(*checker);
  harness_.add_observer(*this);
  SC_THREAD(run_clock);
  set_stack_size(1 << 20);  // Verilator's functions keep many wide values on the stack
}

void RtlNic::run_clock() {
  for (std::uint64_t cycle = 0;; ++cycle) {
    if (harness_.idle() && !has_waiter_) sleep();
    cycle = std::max<std::uint64_t>(
        cycle, (sc_time_stamp().value() + period_.value() - 1) / period_.value());
    wait(sc_time::from_value(cycle * period_.value()) - sc_time_stamp());
    wait(sc_core::SC_ZERO_TIME);  // lets in whatever else happens at this instant
    simulation_.guard([&] { harness_.cycle(cycle, clock_ns(sc_time_stamp())); });
    if (has_waiter_) {
      has_waiter_ = false;
      clocked_.notify();
    }
  }
}

void RtlNic::sleep() {
  if (const std::optional<sc_time> wake = time_of(harness_.wake_ns())) {
    wait(*wake - sc_time_stamp(), needed_);
  } else {
    wait(needed_);
  }
}

template <typename Condition>
void RtlNic::clock_until(Condition condition) {
  while (!condition()) {
    has_waiter_ = true;
    needed_.notify();
    wait(clocked_);
  }
}

void RtlNic::catch_up(sc_time& delay) {
  if (delay != sc_core::SC_ZERO_TIME) sc_core::wait(delay);
  delay = sc_core::SC_ZERO_TIME;
}

void RtlNic::start_time() {
  Nic::start_time();
  needed_.notify();  // so that it sleeps with an alarm
}

void RtlNic::finish() {
  clock_until([this] { return harness_.all_frames_issued(); });
  stop_clock(sc_time_stamp());
  // One cycle at least, so that the RTL and its checker see the final time.
  const std::uint64_t cycles = harness_.statistics().clocked_cycles;
  clock_until([&] { return harness_.statistics().clocked_cycles > cycles && harness_.idle(); });
}

void RtlNic::receive(nic::Frame& frame, sc_time& delay) {
  catch_up(delay);
  harness_.frames().push({{frame.bytes.begin(), frame.bytes.end()}, frame.bad_fcs, frame.tag});
  clock_until([this] { return harness_.frames().queued() == 0; });
}

void RtlNic::note_send(nic::Send& send, sc_time& delay) {
  catch_up(delay);
  clock_until([this] { return harness_.all_frames_issued(); });
  harness_.sends().push(send);
  clock_until([this] { return harness_.sends().queued() == 0; });
}

bool RtlNic::write(const nic::Write& write, sc_time& delay) {
  catch_up(delay);
  clock_until([this] { return harness_.all_frames_issued(); });
  harness_.registers().push({write});
  clock_until([this] { return harness_.registers().unanswered() == 0; });
  return write_ok_;
}

std::optional<std::uint32_t> RtlNic::read(std::uint32_t address, sc_time& delay) {
  catch_up(delay);
  harness_.registers().start_read(address);
  clock_until([this] { return harness_.registers().unanswered() == 0; });
  return read_;
}

void RtlNic::on_commit(const RtlCommit& commit) {
  commits.write({commit.txn, commit.time_ns, commit.tag});
}

}  // namespace uenic::bench
