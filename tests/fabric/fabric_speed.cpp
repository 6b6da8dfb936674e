// Frames per CPU second through the fabric alone: fabric_speed [fat_tree] [npm].
// Each host keeps a window of sprayed 4 KiB frames in flight, and each frame is acknowledged.

#include <sys/resource.h>

#include <algorithm>
#include <ctime>
#include <deque>
#include <iostream>
#include <string_view>

#include "tlm/fabric/addresses.hpp"
#include "tlm/fabric/fabric.hpp"

namespace uenic::test {
namespace {

class WindowHost : public sc_core::sc_module {
 public:
  WindowHost(const sc_core::sc_module_name& name, fabric::Fabric& fabric, std::uint32_t host,
             std::uint32_t packets)
      : sc_module(name),
        host_(host),
        peer_((host + fabric.topology().hosts / 2) % fabric.topology().hosts),
        packets_(packets) {
    tx_.bind(fabric.from_host(host));
    fabric.to_host(host).bind(rx_);
  }

  std::uint64_t received = 0;

 private:
  static constexpr std::uint32_t kWindow = 110;

  void start_of_simulation() override {
    while (sent_ < kWindow) send_data(sim::Picos{host_} * 83);
  }

  void send_data(sim::Picos now) {
    wire::DescriptorPtr frame = wire::new_descriptor();
    frame->headers.ip = {.src = fabric::host_address(host_),
                         .dst = fabric::host_address(peer_),
                         .ecn = wire::kEcnCapable};
    frame->headers.entropy = static_cast<std::uint16_t>(sent_);
    frame->headers.pds.type = wire::PdsType::kRudCcRequest;
    frame->label = {.flow = host_, .packet = sent_++, .is_data = true};
    frame->frame_bytes = 4198;
    send(now, frame);
  }

  void send(sim::Picos now, wire::DescriptorPtr& frame) {
    free_at_ps_ =
        std::max(free_at_ps_, now) + sim::line_time(wire::line_bytes(frame->frame_bytes), 400'000);
    sc_core::sc_time delay = sim::delay_until(free_at_ps_);
    tx_->b_transport(frame, delay);
  }

  void receive(wire::DescriptorPtr& frame, sc_core::sc_time& delay) {
    ++received;
    wire::Packet& headers = frame->headers;
    if (headers.pds.is_request()) {
      std::swap(headers.ip.src, headers.ip.dst);
      headers.ip.dscp = wire::kDscpControl;
      headers.pds.type = wire::PdsType::kAckCcx;
      frame->frame_bytes = 94;
      send(sim::time_after(delay), frame);
    } else if (headers.pds.is_ack() && sent_ < packets_) {
      send_data(sim::time_after(delay));
    }
  }

  sim::InitiatorSocket<wire::DescriptorPtr> tx_{"tx"};
  sim::TargetSocket<wire::DescriptorPtr, WindowHost> rx_{"rx", *this, &WindowHost::receive};
  std::uint32_t host_;
  std::uint32_t peer_;
  std::uint32_t packets_;
  std::uint32_t sent_ = 0;
  sim::Picos free_at_ps_ = 0;
};

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

void measure_speed(bool is_fat_tree, bool npm) {
  sim::Calendar calendar("calendar");
  calendar.set_quantum(sim::kMicrosecond);
  fabric::Fabric fabric(
      "fabric", calendar,
      is_fat_tree ? fabric::fat_tree(8192, 32, {}, {}) : fabric::leaf_spine(1024, 32, 32, {}, {}),
      {.switches = {.npm = npm}});
  std::deque<WindowHost> hosts;
  for (std::uint32_t host = 0; host < fabric.topology().hosts; ++host) {
    hosts.emplace_back(sc_core::sc_gen_unique_name("host"), fabric, host, is_fat_tree ? 250 : 2000);
  }
  const double build_seconds = cpu_seconds();
  sc_core::sc_start();
  const double run_seconds = cpu_seconds() - build_seconds;

  std::uint64_t frames = 0;
  for (const WindowHost& host : hosts) frames += host.received;
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::cout << hosts.size() << " hosts: built in " << build_seconds << " s, " << frames
            << " frames at " << static_cast<double>(frames) / run_seconds / 1e6
            << " million a CPU second, " << usage.ru_maxrss / 1024 << " MiB\n";
}

}  // namespace
}  // namespace uenic::test

int sc_main(int argc, char** argv) {
  const auto has = [&](std::string_view word) {
    return std::find(argv + 1, argv + argc, word) != argv + argc;
  };
  uenic::test::measure_speed(has("fat_tree"), has("npm"));
  return 0;
}
