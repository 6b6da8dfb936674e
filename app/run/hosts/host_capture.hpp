#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <systemc>
#include <vector>

#include "app/run/hosts/node.hpp"
#include "testbench/capture/pcapng_writer.hpp"

namespace uenic::app {

/// A tap on a host's cable. A frame that leaves is stamped with its first bit, and one that arrives
/// with its last. Like a capture on a real host, it lacks the frames with a bad FCS.
class HostCapture : public sc_core::sc_module {
 public:
  sim::TargetSocket<wire::DescriptorPtr, HostCapture> from_nic{"from_nic", *this,
                                                               &HostCapture::leave};
  sim::InitiatorSocket<wire::DescriptorPtr> to_fabric{"to_fabric"};
  sim::TargetSocket<wire::DescriptorPtr, HostCapture> from_fabric{"from_fabric", *this,
                                                                  &HostCapture::arrive};
  sim::InitiatorSocket<wire::DescriptorPtr> to_nic{"to_nic"};

  HostCapture(const sc_core::sc_module_name& name, const Cluster& cluster,
              const std::filesystem::path& path);

  void start_time() { time_zero_ = cluster_.calendar.now(); }
  void commit();

 private:
  struct Held {
    testbench::Direction direction;
    std::vector<std::uint8_t> bytes;
  };

  void leave(wire::DescriptorPtr& frame, sc_core::sc_time& delay);
  void arrive(wire::DescriptorPtr& frame, sc_core::sc_time& delay);
  void hold(sim::Picos time, testbench::Direction direction, const wire::Descriptor& frame);
  void write_before(sim::Picos time);

  const Cluster& cluster_;
  wire::WireConfig wire_;
  sim::Picos longest_frame_ps_;
  sim::Picos time_zero_ = 0;
  std::multimap<sim::Picos, Held> held_;  // a NIC can tell of a frame before or after its first bit
  testbench::PcapngWriter writer_;
};

}  // namespace uenic::app
