// The fixed-point block beside the equations of docs/design/congestion.md in floating point.
#include "tlm/blocks/congestion/nscc.hpp"

#include <catch2/catch.hpp>
#include <map>
#include <random>

#include "firmware/nscc.h"

namespace uenic::test {
namespace {

using model::WindowAction;

constexpr double kMss = 4096;
constexpr double kFullBytes = 4160;
constexpr double kBytesPerNs = 50;
constexpr double kR0 = 8338;
constexpr double kT = 6254;
constexpr double kSizeScale = kBytesPerNs * kR0 / 150'000;
constexpr double kAlpha = 4 * kSizeScale * (kT / 12'000) * kMss / kT;

/// An ACK of `bytes` new ones, or with none a trim's NACK.
struct NsccReply {
  double time_ns = 0;
  double bytes = 0;
  double rtt_ns = 0;
  bool marked = false;
};

struct Equations {
  double w = 1.5 * kBytesPerNs * kR0;
  double r = kR0;
  double mean = 0, increase = 0, unapplied = 0, achieved = 0, calm = 0, ignored = 0;
  double adjusted_at = 0, decreased_at = 0, period_end = -1;
  bool fast = false, armed = false;

  [[nodiscard]] double w_max() const { return 1.5 * kBytesPerNs * r; }

  /// `flight` is F after the reply.
  WindowAction take(const NsccReply& reply, double flight) {
    const WindowAction action = reply.bytes == 0 ? nack(reply, flight) : ack(reply, flight);
    w = std::clamp(w, kFullBytes, w_max());
    return action;
  }

  WindowAction nack(const NsccReply& reply, double flight) {
    ignored -= kFullBytes;
    mean += 0.0125 * (kR0 - mean);
    armed = true;
    if (const auto action = quick_adapt(reply.time_ns, true, 0, flight)) return *action;
    w -= kFullBytes;
    return WindowAction::kLoss;
  }

  WindowAction ack(const NsccReply& reply, double flight) {
    const double n = reply.bytes;
    achieved += n;
    unapplied += n;
    ignored -= n;
    r = std::min(r, reply.rtt_ns);
    const double d = reply.rtt_ns - r;
    mean += 0.0125 * ((!reply.marked && d > kT ? r / 4 : d) - mean);
    if (const auto action = quick_adapt(reply.time_ns, reply.marked, d, flight)) return *action;

    const double w_before = w;
    const WindowAction action = reply.marked ? on_mark(reply.time_ns, d) : on_no_mark(n, d);
    const bool is_due = reply.time_ns - adjusted_at >= kR0;
    if (action != WindowAction::kDecrease && (unapplied > 8 * kFullBytes || is_due)) {
      w += increase / w_before + (is_due ? 0.15 * kSizeScale * kMss : 0);
      increase = unapplied = 0;
      if (is_due) adjusted_at = reply.time_ns;
    }
    return action;
  }

  WindowAction on_no_mark(double n, double d) {
    if (d >= kT) {
      increase += 5 * kSizeScale * kMss * n;
      return WindowAction::kFair;
    }
    calm = d < 1000 ? calm + n : 0;
    fast = d < 1000 && (fast || calm > w);
    (fast ? w : increase) += fast ? 0.25 * kSizeScale * n : kAlpha * n * (kT - d);
    return fast ? WindowAction::kFast : WindowAction::kProportional;
  }

  WindowAction on_mark(double now, double d) {
    if (d < kT) return WindowAction::kHold;
    fast = false;
    calm = 0;
    if (mean <= kT || now - decreased_at <= r) return WindowAction::kCongested;
    w *= std::max(1 - 0.8 * (mean - kT) / mean, 0.5);
    decreased_at = now;
    return WindowAction::kDecrease;
  }

  std::optional<WindowAction> quick_adapt(double now, bool marked, double d, double flight) {
    std::optional<WindowAction> action;
    if (ignored > 0 && marked) {
      action = WindowAction::kIgnore;
    } else if (now >= period_end) {
      if (period_end >= 0 && (armed || d > 4 * kT) && achieved < w_max() / 8) {
        action = WindowAction::kQuickAdapt;
        w = achieved;
        ignored = flight;
        armed = false;
      }
      achieved = 0;
      period_end = now + r + kT;
    }
    if (action) increase = unapplied = 0;
    return action;
  }
};

/// The block with the registers that the firmware computes, on one connection that keeps
/// `kOutstanding` packets in flight.
class NsccBlock {
 public:
  static constexpr std::uint16_t kOutstanding = 40;

  NsccBlock() {
    const uenic_bus bus{&csr, nullptr, [](void* self, std::uint32_t address, std::uint32_t data) {
                          static_cast<model::Csr*>(self)->write(address, data);
                        }};
    const uenic_config config{.line_rate_mbps = 400'000,
                              .mtu_bytes = 4096,
                              .nscc = {.base_rtt_ns = 8338, .target_delay_ns = 6254}};
    uenic_set_nscc(&bus, &config);
    csr.config.cc_nscc = true;
    csr.config.mtu_bytes = 4096;
    csr.config.counted_beyond_payload = 64;
    run({.ev = {.kind = model::EventKind::kOpen}});
  }

  model::NsccResult take(const NsccReply& reply, std::uint8_t penalty = 0, bool restore = false) {
    model::Txn txn{.ev = {.now_ns = static_cast<std::uint32_t>(reply.time_ns)}};
    if (reply.bytes == 0) {
      txn.ev.kind = model::EventKind::kNack;
      txn.ev.trimmed = true;
      txn.timer.resend = model::ResendCause::kNack;
    } else {
      txn.ev.kind = model::EventKind::kAck;
      txn.ev.c_flag = reply.marked;
      txn.ev.has_total = txn.signal.has_rtt = true;
      txn.ev.total = (total_ += static_cast<std::uint32_t>(reply.bytes / 256)) & 0xFFFFFF;
      txn.ev.penalty = penalty;
      txn.ev.restore = restore;
      txn.signal.rtt_ns = static_cast<std::uint32_t>(reply.rtt_ns);
      txn.sack.newly_acked = static_cast<std::uint16_t>(reply.bytes / kFullBytes);
    }
    const model::NsccResult result = run(txn);
    for (int packet = 0; packet < 5; ++packet) {
      run({.ev = {.kind = model::EventKind::kSend}, .sack = {.fresh = true}});
    }
    return result;
  }

  model::Csr csr;

 private:
  model::NsccResult run(model::Txn txn) {
    txn.sack.verdict = model::Verdict::kAccepted;
    txn.sack.outstanding = kOutstanding;
    block_.process(txn);
    return txn.nscc;
  }

  model::Nscc block_{{}, csr.config};
  std::uint32_t total_ = 0xFFF000;  // it wraps
};

/// Four packets are a whole number of the receiver's units.
constexpr double kAckBytes = 4 * kFullBytes;

}  // namespace

TEST_CASE("The firmware's NSCC gains are those of the standard's example", "[nscc]") {
  const model::Config config = NsccBlock().csr.config;
  CHECK(config.nscc_alpha_q10 / 1024.0 * 1000 == Approx(3794.68).epsilon(0.001));
  CHECK(config.nscc_fair_bytes == Approx(56'920).epsilon(0.001));
  CHECK(config.nscc_eta_bytes == Approx(1707.6).epsilon(0.001));
  CHECK(config.nscc_fast_q10 / 1024.0 == Approx(0.694827).epsilon(0.001));
  CHECK(config.nscc_max_rate_q12 / 4096.0 * 8337.92 == Approx(625'344));
}

TEST_CASE("NSCC in fixed point follows its equations", "[nscc]") {
  std::map<WindowAction, int> actions;
  for (unsigned seed = 1; seed <= 40; ++seed) {
    std::mt19937 random(seed);
    const auto one_of = [&](std::initializer_list<double> values) {
      return values.begin()[random() % values.size()];
    };
    NsccBlock block;
    Equations equations;
    double now = 0;
    bool has_parted = false;
    for (int stretch = 0; stretch < 12 && !has_parted; ++stretch) {
      const double delay = one_of({0, 0, 1500, 5000, 9000, 14'000, 30'000});
      const double marking = one_of({0, 0, 30, 100});
      const double trimming = one_of({0, 0, 0, 20});
      const double gap = one_of({333, 333, 1000, 6000});
      for (int count = 0; count < 150; ++count) {
        const auto chance = [&](double percent) { return double(random() % 100) < percent; };
        const NsccReply reply{now += gap, chance(trimming) ? 0 : kAckBytes,
                              kR0 - 100 + delay + double(random() % 900), chance(marking)};
        const double flight =
            NsccBlock::kOutstanding * kFullBytes - std::max(reply.bytes, kFullBytes);
        const WindowAction action = equations.take(reply, flight);
        const model::NsccResult result = block.take(reply);
        CAPTURE(seed, stretch, count);
        REQUIRE(result.mean_delay / 256.0 == Approx(equations.mean).epsilon(0.005).margin(2));
        // A mean within its rounding of the target can fall on either side.
        has_parted = result.action != action && std::abs(equations.mean - kT) < 15;
        if (has_parted) break;
        REQUIRE(int(result.action) == int(action));
        CAPTURE(int(action), result.adjusts);
        REQUIRE(result.window_bytes == Approx(equations.w).epsilon(0.004));
        ++actions[action];
        // Else the two would part for good at the first comparison that a rounding decides.
        equations.w = result.window_bytes;
      }
    }
  }
  using enum WindowAction;
  for (const WindowAction action :
       {kProportional, kFast, kFair, kHold, kCongested, kDecrease, kQuickAdapt, kIgnore, kLoss}) {
    CAPTURE(int(action));
    CHECK(actions[action] >= 20);
  }
}

TEST_CASE("A window of ACKs adds alpha (T - d), and a mean of 2 T cuts to 0.6", "[nscc]") {
  NsccBlock block;
  double now = 0;
  const auto ack = [&](double delay, bool marked, double gap = 0) {
    return block.take({now += gap, kAckBytes, kR0 + delay, marked});
  };
  for (int count = 0; count < 1000; ++count) ack(2 * kT, true);
  const double cut = ack(2 * kT, true, kR0 + 1).window_bytes;
  CHECK(cut == Approx(0.6 * 625'344).epsilon(0.003));

  const double before = ack(2 * kT, true).window_bytes;
  double after = 0;
  for (int count = 0; count < 24; ++count) after = ack(2000, false).window_bytes;
  CHECK(after - before == Approx(3.79468 * (kT - 2000) * 24 * kAckBytes / before).epsilon(0.03));
}

TEST_CASE("A receiver's penalty shrinks the window, and its restore flag brings it back",
          "[nscc]") {
  NsccBlock block;
  const NsccReply ack{0, kAckBytes, kR0, false};
  const std::uint32_t whole = block.take(ack).window_bytes;
  for (int count = 0; count < 40; ++count) block.take(ack);
  // F is 36 packets; half of the ACK's four come off.
  CHECK(block.take(ack, 64).window_bytes == 34 * 4160);
  CHECK(block.take(ack, 64).window_bytes == 32 * 4160);
  CHECK(block.take(ack, 0, true).window_bytes == whole);
}

}  // namespace uenic::test
