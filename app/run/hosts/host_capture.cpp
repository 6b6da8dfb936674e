#include "app/run/hosts/host_capture.hpp"

#include "testbench/scenario/fit/frame_sizes.hpp"

namespace uenic::app {

HostCapture::HostCapture(const sc_core::sc_module_name& name, const Cluster& cluster,
                         const std::filesystem::path& path)
    : sc_module(name),
      cluster_(cluster),
      wire_(config::wire_config_of(cluster.options.settings)),
      longest_frame_ps_(
          sim::line_time(testbench::frame_sizes_of(cluster.options.settings).data_line_bytes,
                         cluster.options.settings.nic.line_rate_mbps)),
      writer_(path) {}

void HostCapture::leave(wire::DescriptorPtr& frame, sc_core::sc_time& delay) {
  const sim::Picos duration =
      sim::line_time(cluster_.options.scenario.fabric.framing.line_bytes(*frame),
                     cluster_.options.settings.nic.line_rate_mbps);
  hold(sim::time_after(delay) - duration, testbench::Direction::kOut, *frame);
  to_fabric->b_transport(frame, delay);
}

void HostCapture::arrive(wire::DescriptorPtr& frame, sc_core::sc_time& delay) {
  if (!frame->bad_fcs) hold(sim::time_after(delay), testbench::Direction::kIn, *frame);
  to_nic->b_transport(frame, delay);
}

void HostCapture::hold(sim::Picos time, testbench::Direction direction,
                       const wire::Descriptor& frame) {
  held_.emplace(time, Held{direction, wire::bytes_of(frame, wire_)});
  const sim::Picos now = cluster_.calendar.now();
  cluster_.simulation.guard([&] { write_before(now - std::min(now, longest_frame_ps_)); });
  if (cluster_.simulation.failed()) cluster_.calendar.halt();
}

void HostCapture::write_before(sim::Picos time) {
  for (; !held_.empty() && held_.begin()->first < time; held_.erase(held_.begin())) {
    const auto& [at, frame] = *held_.begin();
    writer_.write(static_cast<std::int64_t>((at - time_zero_) / sim::kNanosecond), frame.bytes,
                  frame.direction);
  }
}

void HostCapture::commit() {
  write_before(sim::kNever);
  writer_.commit();
}

}  // namespace uenic::app
