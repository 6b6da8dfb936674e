#pragma once

#include <Vblock_rig.h>

#include <cstdint>

#include "testbench/stress/random.hpp"

namespace uenic::test {

/// One block of block_rig.sv, out of reset, with its handshakes alternating between stretches at
/// full rate and stretches with random gaps and back-pressure.
class BlockRig {
 public:
  BlockRig(std::uint8_t block, std::uint64_t seed) : random(seed) {
    pins.block_i = block;
    pins.ready_i = 1;
    pins.tick_period_ns_i = 100;
    for (pins.rst_ni = 0; cycle < 2 || pins.ready_o == 0; pins.rst_ni = cycle >= 2 ? 1 : 0) {
      settle();
      clock();
    }
    cycle = 0;
  }

  [[nodiscard]] bool full_rate() const { return cycle / kStretch % 2 == 0; }
  /// Whether the last back-pressure is long past.
  [[nodiscard]] bool unhindered() const { return full_rate() && cycle % kStretch > 16; }
  bool allows() { return full_rate() || random.chance(0.6); }

  void settle() {
    pins.clk_i = 0;
    pins.eval();
  }
  void clock() {
    pins.clk_i = 1;
    pins.eval();
    ++cycle;
  }

  Vblock_rig pins;
  testbench::Random random;
  std::uint64_t cycle = 0;

 private:
  static constexpr std::uint64_t kStretch = 500;
};

}  // namespace uenic::test
