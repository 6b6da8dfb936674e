#include "testbench/rtl/port_rules.hpp"

#include <algorithm>
#include <utility>

#include "testbench/rtl/mismatch.hpp"

namespace uenic::testbench {
namespace {

/// On a slow clock, a resend may cross its ACK for this long.
constexpr std::int64_t kCrossingCycles = 256;

}  // namespace

void PortRules::observe(const wire::ParsedFrame& frame, bool leaves, std::uint64_t cycle) {
  ++frames_;
  if (frame.status != wire::FrameStatus::kOk) return;
  if (!checker_) {
    CheckerOptions options{
        .nic = leaves ? frame.ip.src : frame.ip.dst, .receiver_rules = true, .has_gaps = false};
    options.crossing_ns = std::max(options.crossing_ns, kCrossingCycles * period_ps_ / 1000);
    checker_.emplace(options, [this](const Finding& finding) {
      if (!finding_) finding_ = finding;
    });
  }
  checker_->observe({frames_, static_cast<std::int64_t>(cycle * period_ps_ / 1000), frame});
  const std::optional<Finding> finding = std::exchange(finding_, {});
  if (finding && leaves) {
    throw Mismatch::at_ports(finding->rule, finding->text + " (" + finding->connection + ")");
  }
}

}  // namespace uenic::testbench
