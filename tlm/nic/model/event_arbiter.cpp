#include "tlm/nic/model/event_arbiter.hpp"

#include <algorithm>

namespace uenic::nic {

EventArbiter::Issued EventArbiter::issue(const model::Event& event, sim::Picos time,
                                         std::uint64_t tag, const wire::Descriptor* response) {
  const sim::Picos at = std::max(time, free_at_);
  free_at_ = at + core_.cycles(1);
  Commit commit{
      .txn = {.ev = event}, .time_ns = core_.clock().advance(at), .tag = tag, .response = response};
  sc_core::sc_time delay = sim::delay_until(at);
  run(commit, delay);
  return {free_at_, commit.done, commit.txn.sack.verdict};
}

void EventArbiter::b_transport(model::Txn& txn, sc_core::sc_time& delay) {
  Commit commit{.txn = txn, .time_ns = core_.clock().latest_ns()};
  run(commit, delay);
  txn = commit.txn;
}

void EventArbiter::run(Commit& commit, sc_core::sc_time& delay) {
  commit.txn.ev.now_ns = static_cast<std::uint32_t>(commit.time_ns);
  running_ = &commit;
  core_.pipeline().run(commit.txn, delay);
  running_ = nullptr;
}

}  // namespace uenic::nic
