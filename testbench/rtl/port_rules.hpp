#pragma once

#include <cstdint>
#include <optional>

#include "testbench/check/protocol_checker.hpp"

namespace uenic::testbench {

/// Holds the frames at a NIC's two ports against the protocol's rules, and throws Mismatch for one
/// that the NIC sent. Frames count from 1, through both directions.
class PortRules {
 public:
  explicit PortRules(std::uint32_t period_ps) : period_ps_(period_ps) {}

  /// A frame that arrives passes with its last beat, and one that leaves with its first.
  void observe(const wire::ParsedFrame& frame, bool leaves, std::uint64_t cycle);
  [[nodiscard]] std::uint64_t frames() const { return frames_; }

 private:
  std::uint32_t period_ps_;
  std::uint64_t frames_ = 0;
  std::optional<ProtocolChecker> checker_;  // from the first frame on, which tells the address
  std::optional<Finding> finding_;
};

}  // namespace uenic::testbench
