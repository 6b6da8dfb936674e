#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace uenic::app {

/// A figure that a sweep can give for each point. docs/reference/sweep.md says what each means.
struct SweepMeasure {
  enum Source : std::uint8_t { kAnyFlow, kFpga, kDepth, kCells, kSetting, kBench, kRuns };

  std::string_view key;
  Source source;
};

inline constexpr auto kSweepMeasures = std::to_array<SweepMeasure>({
    {"luts", SweepMeasure::kFpga},
    {"flip_flops", SweepMeasure::kFpga},
    {"block_rams", SweepMeasure::kFpga},
    {"dsps", SweepMeasure::kFpga},
    {"lut_rams", SweepMeasure::kFpga},
    {"ram_bits", SweepMeasure::kAnyFlow},
    {"lut_levels", SweepMeasure::kDepth},
    {"area_um2", SweepMeasure::kCells},
    {"gate_equivalents", SweepMeasure::kCells},
    {"fmax_mhz", SweepMeasure::kCells},
    {"clock_mhz", SweepMeasure::kSetting},
    {"latency_cycles", SweepMeasure::kBench},
    {"latency_ns", SweepMeasure::kBench},
    {"latency_gap_cycles", SweepMeasure::kBench},
    {"ack_mpps", SweepMeasure::kBench},
    {"goodput_gbps", SweepMeasure::kRuns},
    {"data_mpps", SweepMeasure::kRuns},
    {"mean_fct_us", SweepMeasure::kRuns},
    {"p99_fct_us", SweepMeasure::kRuns},
    {"max_fct_us", SweepMeasure::kRuns},
    {"mean_recovery_us", SweepMeasure::kRuns},
    {"longest_recovery_us", SweepMeasure::kRuns},
    {"retransmits", SweepMeasure::kRuns},
    {"drops", SweepMeasure::kRuns},
    {"max_queue_bytes", SweepMeasure::kRuns},
});

}  // namespace uenic::app
