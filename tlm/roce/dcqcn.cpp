#include "tlm/roce/dcqcn.hpp"

#include <algorithm>
#include <cmath>

namespace uenic::roce {

void Dcqcn::on_cnp(sim::Picos now) {
  const DcqcnConfig& dcqcn = config_->dcqcn;
  advance(now);
  target_mbps_ = rate_mbps_;
  rate_mbps_ = std::max(config_->min_rate_mbps,
                        static_cast<std::uint32_t>(std::lround(rate_mbps_ * (1 - alpha_ / 2))));
  alpha_ = (1 - dcqcn.gain) * alpha_ + dcqcn.gain;
  alpha_due_ps_ = now + dcqcn.alpha_period_ps;
  increase_due_ps_ = now + dcqcn.increase_period_ps;
  counted_bytes_ = timer_steps_ = byte_steps_ = 0;
}

void Dcqcn::on_sent(sim::Picos now, std::uint32_t bytes) {
  advance(now);
  const std::uint64_t step_bytes = config_->dcqcn.increase_bytes;
  for (counted_bytes_ += bytes; counted_bytes_ >= step_bytes && is_limited();
       counted_bytes_ -= step_bytes) {
    ++byte_steps_;
    increase();
  }
}

void Dcqcn::advance(sim::Picos now) {
  const DcqcnConfig& dcqcn = config_->dcqcn;
  if (now >= alpha_due_ps_) {
    const std::uint64_t periods = (now - alpha_due_ps_) / dcqcn.alpha_period_ps + 1;
    alpha_ *= std::pow(1 - dcqcn.gain, static_cast<double>(periods));
    alpha_due_ps_ += periods * dcqcn.alpha_period_ps;
  }
  for (; now >= increase_due_ps_ && is_limited(); increase_due_ps_ += dcqcn.increase_period_ps) {
    ++timer_steps_;
    increase();
  }
}

void Dcqcn::increase() {
  const DcqcnConfig& dcqcn = config_->dcqcn;
  const auto [fewer, more] = std::minmax(timer_steps_, byte_steps_);
  std::uint64_t step_mbps = 0;  // fast recovery
  if (fewer > dcqcn.fast_recovery_steps) {
    step_mbps = (fewer - dcqcn.fast_recovery_steps) * dcqcn.hyper_mbps;
  } else if (more >= dcqcn.fast_recovery_steps) {
    step_mbps = dcqcn.additive_mbps;
  }
  target_mbps_ = static_cast<std::uint32_t>(
      std::min<std::uint64_t>(target_mbps_ + step_mbps, config_->line_rate_mbps));
  rate_mbps_ = (rate_mbps_ + target_mbps_ + 1) / 2;  // rounded up, so that it gets there
}

}  // namespace uenic::roce
