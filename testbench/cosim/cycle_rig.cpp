#include "testbench/cosim/cycle_rig.hpp"

#include <algorithm>

#include "testbench/cosim/lockstep/scoreboard.hpp"

namespace uenic::testbench {

CycleRig::CycleRig(const RtlSetup& setup, bool lockstep)
    : period_ps_(setup.period_ps), harness_(setup) {
  if (lockstep) {
    scoreboard_ = std::make_unique<Scoreboard>("scoreboard", setup);
    harness_.add_observer(*scoreboard_);
    sc_core::sc_start(sc_core::SC_ZERO_TIME);  // binds the model's sockets
  }
  harness_.add_observer(*this);
}

CycleRig::~CycleRig() = default;

std::uint64_t CycleRig::compared() const { return scoreboard_ ? scoreboard_->compared() : 0; }

std::uint64_t CycleRig::now_ns() const {
  return stopped_ns_.value_or(cycles_since_start() * period_ps_ / 1000);
}

void CycleRig::sleep_until(std::uint64_t time_ns) {
  sleep_until_cycle(cycle_at(std::min(time_ns, harness_.wake_ns())));
}

void CycleRig::sleep_until_cycle(std::uint64_t since_start) {
  if (!harness_.idle() || !first_cycle_) return;
  cycle_ = std::max(cycle_, *first_cycle_ + std::min(since_start, cycle_at(harness_.wake_ns())));
}

void CycleRig::finish() {
  stopped_ns_ = now_ns();
  do {
    step();
  } while (!harness_.idle());
}

void CycleRig::await_registers() {
  while (harness_.registers().unanswered() != 0) step();
}

std::uint32_t CycleRig::read(std::uint32_t address) {
  await_registers();
  harness_.registers().start_read(address);
  await_registers();
  return read_;
}

void CycleRig::write(std::uint32_t address, std::uint32_t data) {
  harness_.registers().push({{address, data}});
  await_registers();
}

void CycleRig::on_read(const ReadResponse& response) { read_ = response.value.value_or(0); }

}  // namespace uenic::testbench
