#include "testbench/stress/stimulus_bench.hpp"

#include "testbench/cosim/setup.hpp"
#include "testbench/stress/random_frames.hpp"
#include "tlm/nic/csr.hpp"
#include "tlm/sim/hash.hpp"

namespace uenic::bench {

StimulusBench::StimulusBench(const RtlSetup& setup, std::uint64_t seed, bool lockstep)
    : bench_(setup, lockstep),
      host_(seed + 1),
      seed_(seed),
      starts_early_(setup.core.state_seed > 0) {
  harness().attach(host_);
}

void StimulusBench::boot() {
  if (starts_early_) {
    // These must wait until the RAMs have cleared themselves.
    harness().drive_from_reset();
    harness().sends().push({.slot = 0x3FFF});
    if (seed_ % 2 == 0) {
      harness().frames().push(plain_frame({.type = wire::PdsType::kRudRequest,
                                           .flags = wire::kFlagSyn | wire::kFlagAckRequest,
                                           .spdcid = static_cast<std::uint16_t>(~seed_)}));
    }
    settle();
  }
  for (const nic::Register& known : nic::reg::kAll) bench_.read(known.offset);
  const uenic_config config = firmware_config_of(Settings());
  uenic_boot(bench_.bus(), &config);
  uenic_load_rate_table(bench_.bus(), &config.rate);  // both banks, since any may be swapped in
}

void StimulusBench::settle() {
  while (!harness().idle()) bench_.step();
}

void StimulusBench::apply(Action action) {
  RtlHarness& rtl = harness();
  if (auto* frame = std::get_if<OwnedFrame>(&action)) {
    frame->tag = ++frames_;
    rtl.frames().push(std::move(*frame));
  } else if (const auto* send = std::get_if<nic::Send>(&action)) {
    rtl.sends().push(*send);
  } else if (const auto* write = std::get_if<RegisterWrite>(&action)) {
    rtl.registers().push(*write);
  } else if (const auto* read = std::get_if<RegisterRead>(&action)) {
    if (has_started_) return rtl.registers().start_read(read->address);
    settle();
    bench_.read(read->address);
  } else if (const auto* stalling = std::get_if<Stalling>(&action)) {
    stalling_percent_ = stalling->percent;
  } else {
    is_gated_ = std::get<Gating>(action).is_on;
  }
}

void StimulusBench::start_time() {
  settle();
  bench_.start_time();
  has_started_ = true;
}

void StimulusBench::rest_until(std::uint64_t cycle) {
  if (is_gated_) bench_.sleep_until_cycle(cycle);
}

void StimulusBench::advance() {
  const std::uint64_t before = cycle();
  rest_until(before + 1);
  if (cycle() == before) bench_.step(throttle());
}

Throttle StimulusBench::throttle() const {
  if (stalling_percent_ == 0) return {};
  std::uint64_t dice = sim::hash_of(seed_, cycle());
  const auto passes = [&] { return std::exchange(dice, dice / 100) % 100 >= stalling_percent_; };
  return {passes(), passes(), passes(), passes(), passes(), passes(), passes()};
}

void StimulusBench::finish() {
  bench_.finish();
  for (const nic::Register& known : nic::reg::kAll) bench_.read(known.offset);
}

bool StimulusBench::play(const Stimulus& stimulus, std::uint64_t clock_limit) {
  auto next = stimulus.actions.begin();
  const auto end = stimulus.actions.end();
  for (; next != end && !next->cycle; ++next) apply(next->action);
  start_time();
  while (next != end || cycle() < stimulus.end_cycle) {
    if (harness().statistics().clocked_cycles > clock_limit) return false;
    rest_until(next != end ? next->cycle.value_or(0) : stimulus.end_cycle - 1);
    for (; next != end && next->cycle <= cycle(); ++next) apply(next->action);
    advance();
  }
  finish();
  return true;
}

}  // namespace uenic::bench
