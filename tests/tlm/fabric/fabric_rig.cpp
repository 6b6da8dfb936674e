#include "tests/tlm/fabric/fabric_rig.hpp"

#include <numeric>

#include "tlm/fabric/addresses.hpp"

namespace uenic::test {

wire::DescriptorPtr data_frame(std::uint32_t src, std::uint32_t dst, std::uint64_t packet) {
  wire::DescriptorPtr frame = wire::new_descriptor();
  frame->headers.ip = {
      .src = fabric::host_address(src), .dst = fabric::host_address(dst), .ecn = wire::kEcnCapable};
  frame->headers.pds.type = wire::PdsType::kRudRequest;
  frame->label = {.flow = src, .packet = packet, .is_data = true};
  frame->payload_bytes = 922;
  frame->frame_bytes = 976;
  return frame;
}

wire::DescriptorPtr ack_frame(std::uint32_t src, std::uint32_t dst, std::uint64_t packet) {
  wire::DescriptorPtr frame = data_frame(src, dst, packet);
  frame->headers.ip.dscp = wire::kDscpControl;
  frame->headers.pds.type = wire::PdsType::kAck;
  frame->label.flow = dst;
  frame->payload_bytes = 0;
  frame->frame_bytes = 76;
  return frame;
}

class FabricRig::Host : public sc_core::sc_module {
 public:
  Host(const sc_core::sc_module_name& name, FabricRig& rig, std::uint32_t host)
      : sc_module(name), rig_(rig), host_(host) {
    tx.bind(rig.fabric.from_host(host));
    rig.fabric.to_host(host).bind(rx_);
  }

  sim::InitiatorSocket<wire::DescriptorPtr> tx{"tx"};

 private:
  void receive(wire::DescriptorPtr& frame, sc_core::sc_time& delay) {
    (frame->is_npm ? rig_.reports : rig_.arrivals)
        .push_back({sim::time_after(delay), host_, *frame});
  }

  sim::TargetSocket<wire::DescriptorPtr, Host> rx_{"rx", *this, &Host::receive};
  FabricRig& rig_;
  std::uint32_t host_;
};

FabricRig::FabricRig(const fabric::Topology& topology, const fabric::FabricConfig& config)
    : calendar(sc_core::sc_gen_unique_name("calendar")),
      fabric(sc_core::sc_gen_unique_name("fabric"), calendar, topology, config) {
  for (std::uint32_t host = 0; host < topology.hosts; ++host) {
    hosts_.push_back(std::make_unique<Host>(sc_core::sc_gen_unique_name("host"), *this, host));
  }
}

FabricRig::~FabricRig() = default;

void FabricRig::send(sim::Picos time_ps, wire::DescriptorPtr frame) {
  sc_core::sc_time delay = sim::delay_until(time_ps);
  // Through the export, as a socket is not yet joined before sc_start().
  const std::uint32_t host = fabric::host_of(frame->headers.ip.src);
  fabric.from_host(host).get_base_export()->b_transport(frame, delay);
}

void FabricRig::stream(std::uint32_t src, std::uint32_t dst, std::uint32_t packets) {
  for (std::uint32_t packet = 0; packet < packets; ++packet) {
    send(20 * kNs * packet, data_frame(src, dst, packet));
  }
}

std::uint64_t FabricRig::lost(fabric::LossCause cause) const {
  return fabric.losses().at(static_cast<std::size_t>(cause));
}

std::uint64_t FabricRig::lost() const {
  return std::reduce(fabric.losses().begin(), fabric.losses().end());
}

std::vector<std::uint64_t> FabricRig::packets() const {
  std::vector<std::uint64_t> numbers;
  numbers.reserve(arrivals.size());
  for (const Arrival& arrival : arrivals) numbers.push_back(arrival.frame.label.packet);
  return numbers;
}

std::vector<sim::Picos> FabricRig::times_ps() const {
  std::vector<sim::Picos> times;
  times.reserve(arrivals.size());
  for (const Arrival& arrival : arrivals) times.push_back(arrival.time_ps);
  return times;
}

}  // namespace uenic::test
