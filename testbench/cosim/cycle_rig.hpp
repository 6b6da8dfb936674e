#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "testbench/cosim/firmware_bus.hpp"
#include "testbench/rtl/rtl_harness.hpp"

namespace uenic::testbench {

class Scoreboard;

/// The RTL under a caller that decides every cycle itself, with or without the model in lockstep.
/// With it, this elaborates SystemC, which a process can do only once.
class CycleRig : public FirmwareBus, private RtlObserver {
 public:
  CycleRig(const RtlSetup& setup, bool lockstep);
  ~CycleRig() override;

  RtlHarness& harness() { return harness_; }
  [[nodiscard]] std::uint64_t compared() const;
  [[nodiscard]] std::uint64_t cycles() const { return cycle_; }

  /// The time port stands at 0 until this call.
  void start_time() { first_cycle_ = cycle_; }
  [[nodiscard]] std::uint64_t cycles_since_start() const {
    return cycle_ - first_cycle_.value_or(cycle_);
  }
  [[nodiscard]] std::uint64_t now_ns() const;
  /// The first cycle since the start at which the time port shows `time_ns` or more.
  [[nodiscard]] std::uint64_t cycle_at(std::uint64_t time_ns) const {
    return (time_ns * 1000 + period_ps_ - 1) / period_ps_;
  }

  void step(const Throttle& throttle = {}) {
    harness_.cycle(cycle_, now_ns(), throttle);
    ++cycle_;
  }
  /// If the RTL is idle, stops its clock until `time_ns` or its own alarm.
  void sleep_until(std::uint64_t time_ns);
  void sleep_until_cycle(std::uint64_t since_start);
  /// Stops the time port, and clocks until the RTL is idle.
  void finish();

  /// Each clocks the RTL until it answers.
  std::uint32_t read(std::uint32_t address) override;
  void write(std::uint32_t address, std::uint32_t data) override;

 private:
  void on_commit(const RtlCommit& /*commit*/) override {}
  void on_read(const ReadResponse& response) override;
  void await_registers();

  std::uint32_t period_ps_;
  RtlHarness harness_;
  std::unique_ptr<Scoreboard> scoreboard_;
  std::uint64_t cycle_ = 0;
  std::optional<std::uint64_t> first_cycle_;
  std::optional<std::uint64_t> stopped_ns_;
  std::uint32_t read_ = 0;
};

}  // namespace uenic::testbench
