#include "testbench/stress/stress.hpp"

#include "testbench/cosim/summary_file.hpp"
#include "testbench/stress/random_traffic.hpp"
#include "testbench/stress/stimulus_bench.hpp"

namespace uenic::bench {
namespace {

bool is_walking(const RtlCommit& commit) {
  const nic::EventKind kind = commit.txn.ev.kind;
  return kind == nic::EventKind::kStep || kind == nic::EventKind::kWalkEnd;
}

/// Closes the loop between RandomTraffic and a bench that has booted.
class RandomRun : private RtlObserver {
 public:
  RandomRun(StimulusBench& bench, const RtlSetup& setup, std::uint64_t seed, Focus focus,
            Stimulus* record)
      : bench_(bench), traffic_(setup.hardware, setup.period_ps, seed, focus), record_(record) {
    bench_.harness().add_observer(*this);
  }

  void run(std::uint64_t events) {
    feed(std::nullopt);
    bench_.start_time();
    for (const std::uint64_t last = events_ + events; events_ < last;) {
      bench_.rest_until(bench_.bench().cycle_at(traffic_.quiet_until_ns()));
      feed(bench_.cycle());
      bench_.advance();
    }
  }

  [[nodiscard]] const NetworkCounts& network() const { return traffic_.network(); }

 private:
  void feed(std::optional<std::uint64_t> cycle) {
    RtlHarness& rtl = bench_.harness();
    const Backlog backlog{rtl.frames().queued(), rtl.sends().queued(),
                          rtl.registers().unanswered()};
    for (Action& action : traffic_.next(bench_.bench().now_ns(), backlog)) {
      if (record_ != nullptr) record_->actions.push_back({cycle, action});
      bench_.apply(std::move(action));
    }
    if (record_ != nullptr) record_->end_cycle = bench_.cycle() + 1;
  }

  void on_commit(const RtlCommit& commit) override {
    if (!is_walking(commit)) ++events_;
    traffic_.observe(commit.txn, commit.time_ns);
  }

  void on_receipt(const RtlReceipt& seen, std::uint64_t /*now_ns*/) override {
    if (seen.request) traffic_.observe(seen.request->fields, seen.receipt);
  }

  StimulusBench& bench_;
  RandomTraffic traffic_;
  Stimulus* record_;
  std::uint64_t events_ = 0;
};

struct Sampler : RtlObserver {
  void on_commit(const RtlCommit& commit) override {
    if (!is_walking(commit)) ++events;
    coverage.sample(commit);
  }
  void on_receipt(const RtlReceipt& seen, std::uint64_t /*now_ns*/) override {
    coverage.sample(seen.request ? seen.request->fields : nic::RequestFields(), seen.receipt);
  }

  Coverage coverage;
  std::uint64_t events = 0;
};

CoverCounts all_counts(const NetworkCounts& network, const Coverage& coverage) {
  CoverCounts counts{{"network: packet or reply lost", network.lost},
                     {"network: packet reordered", network.reordered},
                     {"network: packet or reply duplicated", network.duplicated}};
  for (auto& point : coverage.counts()) counts.push_back(std::move(point));
  return counts;
}

}  // namespace

std::vector<std::string> cover_point_names() {
  std::vector<std::string> names;
  for (auto& point : all_counts({}, {})) names.push_back(std::move(point.first));
  return names;
}

RtlSetup stress_setup_of(const StressOptions& options) {
  RtlSetup setup = rtl_setup_of(options);
  if (options.reset_after == 0) return setup;
  RtlSetup unrecorded = setup;
  unrecorded.core.waves.clear();
  StimulusBench before(unrecorded, ~options.seed, false);
  RandomRun random(before, setup, ~options.seed, options.focus, nullptr);
  try {
    before.boot();
    random.run(options.reset_after);
  } catch (const Mismatch&) {
    // The reset must cure even that; the run after it is the one that judges.
  }
  setup.used_core = before.harness().recorder().core();
  return setup;
}

StressResult stress(const StressOptions& options, Stimulus* record) {
  const RtlSetup setup = stress_setup_of(options);
  StimulusBench bench(setup, options.seed);
  Sampler sampler;
  bench.harness().add_observer(sampler);
  std::optional<RandomRun> random;
  StressResult result;
  try {
    bench.boot();
    if (options.stimulus) {
      bench.play(*options.stimulus);
    } else {
      random.emplace(bench, setup, options.seed, options.focus, record).run(options.events);
      bench.finish();
    }
  } catch (const Mismatch& mismatch) {
    result.record(mismatch, bench.harness(), options);
  }
  result.events = sampler.events;
  result.compared = bench.bench().compared();
  result.rtl = bench.harness().statistics();
  result.coverage = all_counts(random ? random->network() : NetworkCounts(), sampler.coverage);
  return result;
}

void write_stress_summary(const StressOptions& options, const StressResult& result) {
  boost::json::object summary{{"format_version", 1},
                              {"seed", options.seed},
                              {"events", result.events},
                              {"compared", result.compared},
                              {"clocked_cycles", result.rtl ? result.rtl->clocked_cycles : 0},
                              {"mismatches", result.mismatch ? 1 : 0}};
  if (result.mismatch) summary["mismatch"] = describe(*result.mismatch, result);
  boost::json::object& cover = summary["cover"].emplace_object();
  for (const auto& [name, hits] : result.coverage) cover[name] = hits;
  write_summary_file(options.out, summary);
}

}  // namespace uenic::bench
