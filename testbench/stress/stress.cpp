#include "testbench/stress/stress.hpp"

#include "testbench/cosim/cycle_bench.hpp"
#include "testbench/stress/random_host.hpp"
#include "testbench/stress/random_traffic.hpp"
#include "tlm/nic/csr.hpp"

namespace uenic::bench {
namespace {

class StressRun : private RtlObserver {
 public:
  StressRun(const RtlSetup& setup, std::uint64_t seed)
      : bench_(setup, true),
        traffic_(setup.hardware, setup.period_ps, seed),
        random_(~seed),
        host_(seed + 1) {
    bench_.harness().attach(host_);
    bench_.harness().add_observer(*this);
  }

  void run(std::uint64_t events) {
    feed();
    while (!bench_.harness().idle()) bench_.step();
    bench_.start_time();
    while (events_ < events) {
      bench_.sleep_until(traffic_.quiet_until_ns());
      feed();
      bench_.step(throttle());
    }
    bench_.finish();
    for (const nic::Register& known : nic::reg::kAll) bench_.read(known.offset);
  }

  CycleBench& bench() { return bench_; }

  void collect(StressResult& result) {
    result.events = events_;
    result.compared = bench_.compared();
    result.rtl = bench_.harness().statistics();
    const NetworkCounts& network = traffic_.network();
    result.coverage = {{"packet or reply lost", network.lost},
                       {"packet reordered", network.reordered},
                       {"packet or reply duplicated", network.duplicated}};
    for (const auto& point : coverage_.counts()) result.coverage.push_back(point);
  }

 private:
  void feed() {
    RtlHarness& rtl = bench_.harness();
    TrafficInputs inputs =
        traffic_.next(bench_.now_ns(),
                      {rtl.frames().queued(), rtl.sends().queued(), rtl.registers().unanswered()});
    for (OwnedFrame& frame : inputs.frames) rtl.frames().push(std::move(frame));
    for (const nic::Send& send : inputs.sends) rtl.sends().push(send);
    for (const RegisterWrite& write : inputs.writes) rtl.registers().push(write);
    if (rtl.registers().unanswered() == 0 && random_.chance(traffic_.weather().oddness / 8)) {
      rtl.registers().start_read(nic::reg::kAll[random_.below(nic::reg::kAll.size())].offset);
    }
  }

  Throttle throttle() {
    const double stalling = traffic_.weather().stalling;
    if (stalling == 0) return {};
    const auto passes = [&] { return !random_.chance(stalling); };
    return {passes(), passes(), passes(), passes(), passes(), passes(), passes()};
  }

  void on_commit(const RtlCommit& commit) override {
    const nic::EventKind kind = commit.txn.ev.kind;
    if (kind != nic::EventKind::kStep && kind != nic::EventKind::kWalkEnd) ++events_;
    coverage_.sample(commit);
    traffic_.observe(commit.txn, commit.time_ns);
  }

  void on_receipt(const RtlReceipt& seen, std::uint64_t /*now_ns*/) override {
    coverage_.sample(seen.receipt);
    if (seen.request) traffic_.observe(seen.request->fields, seen.receipt);
  }

  CycleBench bench_;
  RandomTraffic traffic_;
  Random random_;
  RandomHost host_;
  Coverage coverage_;
  std::uint64_t events_ = 0;
};

}  // namespace

StressResult stress(const RunOptions& options, std::uint64_t events) {
  StressRun run(rtl_setup_of(options), options.seed);
  StressResult result;
  try {
    run.run(events);
  } catch (const Mismatch& mismatch) {
    result.record(mismatch, run.bench().harness(), options);
  }
  run.collect(result);
  return result;
}

}  // namespace uenic::bench
