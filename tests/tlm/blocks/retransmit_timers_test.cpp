#include "tests/tlm/blocks/rigs.hpp"

namespace uenic::test {
namespace {

using Resends = std::vector<std::tuple<std::uint32_t, std::uint32_t, model::ResendCause>>;

/// The time, the packet and the cause of each.
Resends resends_of(const Chain& chain) {
  Resends resends;
  for (const model::Txn& txn : chain.commits.seen) {
    if (txn.timer.resend != model::ResendCause::kNone)
      resends.emplace_back(txn.ev.now_ns / 1000, txn.sack.psn, txn.timer.resend);
  }
  return resends;
}

TEST_CASE("retransmit_timers fires by itself, backs off, and gives up", "[retransmit_timers]") {
  Chain chain({"retransmit.timeout=10us", "retransmit.max_retries=2"});
  chain.timers.events(chain.chassis);
  pass_ns(0);
  chain.chassis.open(0, 7, 50);
  chain.chassis.issue(event_of(model::Send{0, 50, true}));
  pass_ns(200'000);
  // The timeouts are 10, 20 and 40 us. A resend comes just after its tick, so the next deadline
  // falls just after one too, and waits for the following.
  const auto timeout = model::ResendCause::kTimeout;
  CHECK(resends_of(chain) == Resends{{10, 50, timeout}, {31, 50, timeout}});
  CHECK(std::ranges::count(chain.commits.seen, model::ErrorCause::kRetryLimit,
                           [](const model::Txn& txn) { return txn.timer.error; }) == 1);
}

TEST_CASE("retransmit_timers resends a hole at once", "[retransmit_timers]") {
  Chain chain;
  chain.timers.events(chain.chassis);
  pass_ns(0);
  chain.chassis.open(0, 7, 50);
  for (const std::uint32_t psn : {50U, 51U}) {
    chain.chassis.issue(event_of(model::Send{0, psn, psn == 50}));
    pass_ns(2000);
  }
  chain.chassis.issue({.kind = model::EventKind::kAck, .pdcid = 7, .psn = 49, .ack_offset = 2});
  CHECK(resends_of(chain) == Resends{{4, 50, model::ResendCause::kSack}});
}

TEST_CASE("retransmit_timers stays silent while its port is unbound", "[retransmit_timers]") {
  Chain chain;
  pass_ns(0);
  chain.chassis.open(0, 7, 50);
  CHECK(chain.chassis.issue(event_of(model::Send{0, 50, true})).timer.arm);
  pass_ns(200'000);
  CHECK(resends_of(chain).empty());
}

}  // namespace
}  // namespace uenic::test
