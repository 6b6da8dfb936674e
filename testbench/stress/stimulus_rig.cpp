#include "testbench/stress/stimulus_rig.hpp"

#include "testbench/cosim/setup.hpp"
#include "testbench/stress/random/random_frames.hpp"
#include "tlm/sim/hash.hpp"
#include "uenic/model/csr.hpp"

namespace uenic::testbench {

StimulusRig::StimulusRig(const RtlSetup& setup, std::uint64_t seed, bool lockstep)
    : rig_(setup, lockstep),
      host_(seed + 1),
      seed_(seed),
      starts_early_(setup.core.state_seed > 0) {
  harness().attach(host_);
}

void StimulusRig::boot() {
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
  for (const model::Register& known : model::reg::kAll) rig_.read(known.offset);
  const uenic_config config = config::firmware_config_of(config::Settings());
  uenic_boot(rig_.bus(), &config);
  uenic_load_rate_table(rig_.bus(), &config.rate);  // both banks, since any may be swapped in
}

void StimulusRig::settle() {
  while (!harness().idle()) rig_.step();
}

void StimulusRig::apply(Action action) {
  RtlHarness& rtl = harness();
  if (auto* frame = std::get_if<OwnedFrame>(&action)) {
    frame->tag = ++frames_;
    rtl.frames().push(std::move(*frame));
  } else if (const auto* send = std::get_if<model::Send>(&action)) {
    rtl.sends().push(*send);
  } else if (const auto* write = std::get_if<RegisterWrite>(&action)) {
    rtl.registers().push(*write);
  } else if (const auto* read = std::get_if<RegisterRead>(&action)) {
    if (has_started_) return rtl.registers().start_read(read->address);
    settle();
    rig_.read(read->address);
  } else if (const auto* stalling = std::get_if<Stalling>(&action)) {
    stalling_percent_ = stalling->percent;
  } else {
    is_gated_ = std::get<Gating>(action).is_on;
  }
}

void StimulusRig::start_time() {
  settle();
  rig_.start_time();
  has_started_ = true;
}

void StimulusRig::rest_until(std::uint64_t cycle) {
  if (is_gated_) rig_.sleep_until_cycle(cycle);
}

void StimulusRig::advance() {
  const std::uint64_t before = cycle();
  rest_until(before + 1);
  if (cycle() == before) rig_.step(throttle());
}

Throttle StimulusRig::throttle() const {
  if (stalling_percent_ == 0) return {};
  std::uint64_t dice = sim::hash_of(seed_, cycle());
  const auto passes = [&] { return std::exchange(dice, dice / 100) % 100 >= stalling_percent_; };
  return {passes(), passes(), passes(), passes(), passes(), passes(), passes()};
}

void StimulusRig::finish() {
  rig_.finish();
  for (const model::Register& known : model::reg::kAll) rig_.read(known.offset);
}

bool StimulusRig::play(const Stimulus& stimulus, std::uint64_t clock_limit) {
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

}  // namespace uenic::testbench
