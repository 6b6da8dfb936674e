#include "testbench/stress/rtl_benchmark.hpp"

#include <fmt/format.h>

#include "testbench/cosim/cycle_rig.hpp"
#include "testbench/stress/random/random_frames.hpp"

namespace uenic::testbench {
namespace {

constexpr unsigned kMaxCyclesToRate = 12;
constexpr std::uint32_t kAcksOfALoad = 4096;
constexpr std::uint32_t kMostConnections = 1024;

struct AckPattern {
  std::string name;
  wire::PdsType type;
  std::uint16_t connections;
  bool leaves_holes = false;
};

class AckRig : private RtlObserver {
 public:
  explicit AckRig(const RtlSetup& setup) : hardware_(setup.hardware), rig_(setup, true) {
    rig_.harness().add_observer(*this);
  }

  RtlHarness& harness() { return rig_.harness(); }

  void boot() {
    config::Settings settings;
    settings.retransmit.timeout_ns = 1'000'000;
    settings.retransmit.tick_ns = 1'000'000;  // no timer comes due, so only ACKs want the arbiter
    const uenic_config config = config::firmware_config_of(settings);
    uenic_boot(rig_.bus(), &config);
    rig_.start_time();
  }

  /// Fills windows, then offers their ACKs with no gap, over and over.
  RtlBenchmark::Load run(const AckPattern& load) {
    const RtlStatistics before = rig_.harness().statistics();
    measured_ = {load.name, load.type == wire::PdsType::kAck};
    const std::uint32_t packets = std::min(
        hardware_.window, std::min(kAcksOfALoad, hardware_.pool_packets) / load.connections);
    for (std::uint32_t acks = 0; acks < kAcksOfALoad; acks += packets * load.connections) {
      fill_windows(load.connections, packets);
      offer_acks(load, packets);
    }
    const RtlStatistics& after = rig_.harness().statistics();
    measured_.beats = after.beats - before.beats;
    measured_.refused_beats = after.refused_beats - before.refused_beats;
    return measured_;
  }

 private:
  void settle() {
    do {
      rig_.step();
    } while (!rig_.harness().idle());
  }

  void fill_windows(std::uint16_t connections, std::uint32_t packets) {
    for (std::uint16_t pdcid = 0; pdcid < open_; ++pdcid) uenic_close(rig_.connections(), pdcid);
    open_ = connections;
    for (std::uint16_t slot = 0; slot < connections; ++slot) {
      uenic_open(rig_.connections(), slot, slot, 0, 0);
      for (std::uint32_t psn = 0; psn < packets; ++psn) {
        rig_.harness().sends().push({.slot = slot, .psn = psn, .som = psn % 16 == 0});
      }
      settle();
    }
  }

  // The first ACK raises the rate and the second cuts it, which is the hardest pair to forward.
  void offer_acks(const AckPattern& load, std::uint32_t packets) {
    last_ack_cycle_ = 0;
    for (std::uint32_t psn = 0; psn < packets; ++psn) {
      for (std::uint16_t pdcid = 0; pdcid < load.connections; ++pdcid) {
        const bool hole = load.leaves_holes && psn != 0;
        rig_.harness().frames().push(plain_frame({
            .type = load.type,
            .flags = psn % 2 == 1 ? wire::kFlagMarked : std::uint8_t{0},
            .dpdcid = pdcid,
            .ack_psn_offset = static_cast<std::int16_t>(hole ? psn / 2 * 2 : 0),
            .cack_psn = hole ? 0 : psn,
            .cc_type = wire::kCcxTypeExtension,
            .ext_version = wire::kExtensionVersion,
            .pkt_count = 1,
        }));
      }
    }
    settle();
  }

  void on_commit(const RtlCommit& commit) override {
    if (commit.txn.ev.kind != model::EventKind::kAck || !commit.rate) return;
    const std::uint64_t cycle = commit.left[model::kRetransmitTimers];
    if (last_ack_cycle_ != 0) measured_.idle_cycles += cycle - last_ack_cycle_ - 1;
    last_ack_cycle_ = cycle;
    ++measured_.acks;
    if (commit.txn.rate.action != model::RateAction::kHold) ++measured_.rate_changes;
  }

  model::Hardware hardware_;
  CycleRig rig_;
  RtlBenchmark::Load measured_;
  std::uint16_t open_ = 0;
  std::uint64_t last_ack_cycle_ = 0;
};

void judge_throughput(const model::Hardware& hardware, RtlBenchmark& result) {
  if (hardware.rate_stages != 1) return;  // an ACK behind a change of its rate then waits
  for (const RtlBenchmark::Load& load : result.loads) {
    if (load.refused_beats == 0 && (load.beats > load.acks || load.idle_cycles == 0)) continue;
    result.misses.push_back(fmt::format("{}: {} beats were refused, and {} cycles had no ACK",
                                        load.name, load.refused_beats, load.idle_cycles));
  }
}

void judge_latency(const model::Hardware& hardware, RtlBenchmark& result) {
  for (std::size_t id = 0; id < model::kNumBlocks; ++id) {
    const RtlStatistics::Latency& rtl = result.statistics.blocks[id];
    const auto& [name, model] = model::kBlocks[id];
    const unsigned gap =
        std::max(std::max(rtl.max_cycles, model) - model, model - std::min(rtl.min_cycles, model));
    result.latency_gap_cycles = std::max(result.latency_gap_cycles, gap);
    if (gap <= 1) continue;
    result.misses.push_back(fmt::format("{} takes {} to {} cycles in the RTL, and {} in the model",
                                        name, rtl.min_cycles, rtl.max_cycles, model));
  }
  const unsigned cycles = result.statistics.last_beat_to_rate.max_cycles;
  if (cycles <= kMaxCyclesToRate || hardware.rate_stages != 1) return;
  result.misses.push_back(
      fmt::format("the new rate takes {} cycles, not {}", cycles, kMaxCyclesToRate));
}

}  // namespace

RtlBenchmark benchmark_rtl(const RunOptions& options) {
  using enum wire::PdsType;
  const RtlSetup setup = rtl_setup_of(options);
  const auto many =
      static_cast<std::uint16_t>(std::min({kMostConnections, setup.hardware.connections,
                                           setup.hardware.pool_packets / model::kPagePackets}));
  RtlBenchmark result;
  AckRig rig(setup);
  try {
    rig.boot();
    for (const AckPattern& load :
         {AckPattern{"plain ACKs, one connection", kAck, 1},
          AckPattern{"plain ACKs with holes, one connection", kAck, 1, true},
          AckPattern{fmt::format("plain ACKs, {} connections", many), kAck, many},
          AckPattern{"ACK_CCX, one connection", kAckCcx, 1}}) {
      result.loads.push_back(rig.run(load));
    }
  } catch (const Mismatch& mismatch) {
    result.record(mismatch, rig.harness(), options);
    return result;
  }
  result.statistics = rig.harness().statistics();
  judge_throughput(setup.hardware, result);
  judge_latency(setup.hardware, result);
  return result;
}

}  // namespace uenic::testbench
