#include "testbench/rtl/flight_recorder.hpp"

#include <utility>

namespace uenic::testbench {
namespace {

constexpr std::size_t kStretchCycles = 16384;

}  // namespace

FlightRecorder::FlightRecorder(RtlFactory factory, std::uint32_t period_ps,
                               const CoreOptions& options, std::shared_ptr<RtlCore> used_core)
    : factory_(factory), period_ps_(period_ps), core_(std::move(used_core)) {
  if (!core_) {
    core_.reset(factory(options));
  } else if (!options.waves.empty()) {
    core_->record_waves(options.waves);
  }
  core_->save(current_.start_state);
}

void FlightRecorder::cycle(const RtlInputs& inputs, RtlOutputs& outputs, std::uint64_t cycle) {
  if (current_.cycles.size() == kStretchCycles) {
    std::swap(previous_, current_);
    current_.cycles.clear();
    core_->save(current_.start_state);
  }
  current_.cycles.push_back({inputs, cycle});
  core_->cycle(inputs, outputs, cycle * period_ps_, period_ps_);
}

void FlightRecorder::write_recent_waves(const std::filesystem::path& path) const {
  const std::unique_ptr<RtlCore> core(factory_({}));
  core->restore((previous_.cycles.empty() ? current_ : previous_).start_state);
  core->record_waves(path.string());
  RtlOutputs outputs;
  for (const Stretch* stretch : {&previous_, &current_}) {
    for (const Cycle& cycle : stretch->cycles) {
      core->cycle(cycle.inputs, outputs, cycle.number * period_ps_, period_ps_);
    }
  }
}

}  // namespace uenic::testbench
