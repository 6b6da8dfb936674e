#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

#include "testbench/rtl/rtl_core.hpp"

namespace uenic::testbench {

/// Runs the RTL, and can produce a waveform of its last few thousand cycles afterwards, from a
/// snapshot and the inputs since. So a run pays for tracing only when it fails, even one that reads
/// a pipe and cannot be repeated.
class FlightRecorder {
 public:
  FlightRecorder(RtlFactory factory, std::uint32_t period_ps, const CoreOptions& options,
                 std::shared_ptr<RtlCore> used_core);

  [[nodiscard]] const std::shared_ptr<RtlCore>& core() const { return core_; }

  [[nodiscard]] bool has_commit_port() const { return core_->has_commit_port(); }
  void cycle(const RtlInputs& inputs, RtlOutputs& outputs, std::uint64_t cycle);
  void write_recent_waves(const std::filesystem::path& path) const;

 private:
  struct Cycle {
    RtlInputs inputs;
    std::uint64_t number;
  };
  struct Stretch {
    std::vector<std::uint8_t> start_state;
    std::vector<Cycle> cycles;
  };

  RtlFactory factory_;
  std::uint32_t period_ps_;
  std::shared_ptr<RtlCore> core_;
  Stretch previous_;
  Stretch current_;
};

}  // namespace uenic::testbench
