// Throughput and latency of the RTL, in cycles, so that the figures are the same on any machine.
// It takes the data width as its argument, and fails if a target is missed.
#include <fmt/format.h>

#include <systemc>
#include <vector>

#include "testbench/cosim/cycle_bench.hpp"
#include "testbench/cosim/setup.hpp"
#include "testbench/rtl/variants.hpp"
#include "testbench/stress/random_frames.hpp"

namespace uenic::bench {
namespace {

constexpr unsigned kMaxCyclesToRate = 12;
constexpr std::uint32_t kAcks = 4096;

struct Load {
  const char* name;
  wire::PdsType type;
  std::uint16_t connections;
  bool leaves_holes = false;
};

class Benchmark : private RtlObserver {
 public:
  explicit Benchmark(const RtlSetup& setup) : hardware_(setup.hardware), bench_(setup, true) {
    bench_.harness().add_observer(*this);
    Settings settings;
    settings.retransmit.timeout_ns = 1'000'000;
    settings.retransmit.tick_ns = 1'000'000;  // no timer comes due, so only ACKs want the arbiter
    const uenic_config config = firmware_config_of(settings);
    uenic_boot(bench_.bus(), &config);
    bench_.start_time();
  }

  /// Fills windows, then offers their ACKs with no gap, over and over. True if none had to wait.
  bool run(const Load& load) {
    const RtlStatistics before = bench_.harness().statistics();
    acks_ = gaps_ = rate_changes_ = 0;
    const std::uint32_t packets = std::min(hardware_.window, kAcks / load.connections);
    while (acks_ < kAcks) {
      fill_windows(load.connections, packets);
      offer_acks(load, packets);
    }
    const RtlStatistics& after = bench_.harness().statistics();
    const std::uint64_t beats = after.beats - before.beats;
    const std::uint64_t stalls = after.refused_beats - before.refused_beats;
    fmt::print("  {:<40}{:>6}{:>7}{:>8}{:>14.3f}{:>14}\n", load.name, acks_, beats, stalls,
               static_cast<double>(acks_) / static_cast<double>(acks_ + gaps_), rate_changes_);
    return stalls == 0 && (beats > acks_ || gaps_ == 0);
  }

  [[nodiscard]] bool report_latency() {
    const RtlStatistics& statistics = bench_.harness().statistics();
    bool met = statistics.last_beat_to_rate.max_cycles <= kMaxCyclesToRate;
    fmt::print("  {:<40}{:>6}{:>7}\n", "latency in cycles", "RTL", "model");
    for (std::size_t id = 0; id < nic::kNumBlocks; ++id) {
      const unsigned rtl = statistics.blocks[id].max_cycles;
      const unsigned model = nic::kBlocks[id].latency_cycles;
      fmt::print("  {:<40}{:>6}{:>7}\n", nic::kBlocks[id].name, rtl, model);
      met = met && rtl <= model + 1 && model <= statistics.blocks[id].min_cycles + 1;
    }
    fmt::print("  {:<40}{:>6}\n", "last beat to new rate, at worst",
               statistics.last_beat_to_rate.max_cycles);
    return met;
  }

 private:
  void settle() {
    do {
      bench_.step();
    } while (!bench_.harness().idle());
  }

  void fill_windows(std::uint16_t connections, std::uint32_t packets) {
    for (std::uint32_t pdcid = 0; pdcid < hardware_.connections; ++pdcid) {
      uenic_close(bench_.connections(), static_cast<std::uint16_t>(pdcid));
    }
    for (std::uint16_t slot = 0; slot < connections; ++slot) {
      uenic_open(bench_.connections(), slot, slot, 0, 0);
      for (std::uint32_t psn = 0; psn < packets; ++psn) {
        bench_.harness().sends().push({.slot = slot, .psn = psn, .som = psn % 16 == 0});
      }
      settle();
    }
  }

  // The first ACK raises the rate and the second cuts it, which is the hardest pair to forward.
  void offer_acks(const Load& load, std::uint32_t packets) {
    last_ack_cycle_ = 0;
    for (std::uint32_t psn = 0; psn < packets; ++psn) {
      for (std::uint16_t pdcid = 0; pdcid < load.connections; ++pdcid) {
        const bool hole = load.leaves_holes && psn != 0;
        bench_.harness().frames().push(plain_frame({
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
    if (commit.txn.ev.kind != nic::EventKind::kAck || !commit.rate) return;
    const std::uint64_t cycle = commit.left[nic::kRetransmitTimers];
    if (last_ack_cycle_ != 0) gaps_ += cycle - last_ack_cycle_ - 1;
    last_ack_cycle_ = cycle;
    ++acks_;
    if (commit.txn.rate.action != nic::RateAction::kHold) ++rate_changes_;
  }

  nic::Hardware hardware_;
  CycleBench bench_;
  std::uint64_t acks_ = 0;
  std::uint64_t gaps_ = 0;  // cycles between two ACKs in which none committed
  std::uint64_t rate_changes_ = 0;
  std::uint64_t last_ack_cycle_ = 0;
};

bool meets_targets(std::uint32_t data_width) {
  RtlSetup setup{.hardware = {.data_width = data_width}};
  setup.factory = load_rtl(setup.hardware);
  Benchmark benchmark(setup);
  fmt::print("{} bits\n  {:<40}{:>6}{:>7}{:>8}{:>14}{:>14}\n", data_width, "load", "ACKs", "beats",
             "stalls", "ACKs a cycle", "rate changes");
  bool met = true;
  for (const Load& load :
       {Load{"plain ACKs, one connection", wire::PdsType::kAck, 1},
        Load{"plain ACKs with holes, one connection", wire::PdsType::kAck, 1, true},
        Load{"plain ACKs, 1024 connections", wire::PdsType::kAck, 1024},
        Load{"ACK_CCX, one connection", wire::PdsType::kAckCcx, 1}}) {
    met = benchmark.run(load) && met;
  }
  return benchmark.report_latency() && met;
}

}  // namespace
}  // namespace uenic::bench

int sc_main(int argc, char** argv) {
  const auto data_width = static_cast<std::uint32_t>(argc > 1 ? std::stoul(argv[1]) : 512);
  if (uenic::bench::meets_targets(data_width)) return 0;
  fmt::print("A target was missed.\n");
  return 1;
}
