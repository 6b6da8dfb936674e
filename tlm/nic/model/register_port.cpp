#include "tlm/nic/model/register_port.hpp"

#include <algorithm>

namespace uenic::nic {
namespace {

// As the RTL has them, unloaded.
constexpr unsigned kReadCycles = 2;
constexpr unsigned kWriteCycles = 3;
constexpr unsigned kPostedWriteCycles = 2;

constexpr unsigned kWriteAheadCycles = 8;

}  // namespace

// A caller that loads a whole table gets far ahead of time, and must not hold up the events
// between.
bool RegisterPort::write(const model::Write& write, sc_core::sc_time& delay) {
  sim::Picos time = core_.next_edge(sim::time_after(delay)) + core_.cycles(1);
  const bool allowed = model::Csr::writable(write.address);
  const bool is_early =
      !later_writes_.empty() || (time > core_.calendar().now() + core_.cycles(kWriteAheadCycles) &&
                                 core_.time_of(0) != sim::kNever);
  if (allowed && is_early) {
    later_writes_.push_back({time, write});
    due_.set(later_writes_.front().first);
  } else if (allowed) {
    time = issue(write, time) - core_.cycles(1);
  }
  delay = sim::delay_until(time + core_.cycles(kWriteCycles - 1));
  return allowed;
}

std::optional<std::uint32_t> RegisterPort::read(std::uint32_t address, sc_core::sc_time& delay) {
  drain();
  delay = sim::delay_until(core_.next_edge(sim::time_after(delay)) + core_.cycles(kReadCycles));
  return core_.registers().read(address);
}

void RegisterPort::post_write(const model::Write& write, sim::Picos time) {
  const sim::Picos taken = std::max(doorbell_free_at_, core_.next_edge(time + 1) + core_.cycles(1));
  doorbell_free_at_ = issue(write, taken) + core_.cycles(kPostedWriteCycles - 1);
}

sim::Picos RegisterPort::issue(const model::Write& write, sim::Picos time) {
  core_.pipeline().accept(write);
  core_.show_interrupt(core_.pipeline().interrupt(), time);
  return arbiter_.issue(event_of(write, core_.config()), time).next_cycle;
}

void RegisterPort::issue_until(sim::Picos time) {
  for (; !later_writes_.empty(); later_writes_.pop_front()) {
    const auto [due, write] = later_writes_.front();
    if (due > time) return due_.set(due);
    issue(write, due);
  }
}

}  // namespace uenic::nic
