#pragma once

#include <cstdint>

#include "tlm/roce/config.hpp"

namespace uenic::roce {

/// DCQCN at the receiver of one queue pair.
class CnpPacer {
 public:
  /// Whether a marked packet that arrives now is answered with a CNP.
  bool on_mark(sim::Picos now, const DcqcnConfig& config) {
    if (now < quiet_until_ps_) return false;
    quiet_until_ps_ = now + config.cnp_interval_ps;
    return true;
  }

 private:
  sim::Picos quiet_until_ps_ = 0;
};

/// DCQCN at the sender of one queue pair. Its timers start with the first CNP, and cost no event:
/// each call first catches up with them.
class Dcqcn {
 public:
  explicit Dcqcn(const NicConfig& config) : config_(&config) {}

  void on_cnp(sim::Picos now);
  void on_sent(sim::Picos now, std::uint32_t bytes);
  void advance(sim::Picos now);

  [[nodiscard]] std::uint32_t rate_mbps() const { return rate_mbps_; }
  [[nodiscard]] std::uint32_t target_mbps() const { return target_mbps_; }
  [[nodiscard]] double alpha() const { return alpha_; }

 private:
  [[nodiscard]] bool is_limited() const { return rate_mbps_ < config_->line_rate_mbps; }
  void increase();

  const NicConfig* config_;
  std::uint32_t rate_mbps_ = config_->line_rate_mbps;
  std::uint32_t target_mbps_ = rate_mbps_;
  double alpha_ = 1;
  sim::Picos alpha_due_ps_ = sim::kNever;
  sim::Picos increase_due_ps_ = sim::kNever;
  std::uint64_t counted_bytes_ = 0;
  std::uint64_t timer_steps_ = 0;
  std::uint64_t byte_steps_ = 0;
};

}  // namespace uenic::roce
