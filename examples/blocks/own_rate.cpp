// A rate block of your own, in a whole NIC.
#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <algorithm>
#include <cstring>
#include <uenic/device.hpp>

#include "support.hpp"

using namespace uenic::model;

namespace {

/// Starts slowly, adds a step for each ACK, and halves the rate at a mark.
class SlowStart : public RateTable {
 public:
  SlowStart(const sc_core::sc_module_name& name, const BlockContext& context)
      : RateTable(name, context), rates_mbps_(context.hardware.connections) {}

 private:
  void process(Txn& txn) override {
    if (txn.sack.verdict != Verdict::kAccepted) return;
    std::uint32_t& rate_mbps = rates_mbps_[txn.lookup.slot];
    if (txn.ev.kind == EventKind::kOpen) rate_mbps = 10'000;
    if (txn.signal.steers) rate_mbps = txn.signal.c_flag ? rate_mbps / 2 : rate_mbps + 10;
    rate_mbps = std::clamp(rate_mbps, config().min_rate_mbps, config().line_rate_mbps);
    txn.rate.rate_mbps = rate_mbps;
  }

  std::vector<std::uint32_t> rates_mbps_;
};

/// A NIC with a processor's bus, and a memory that is all zeros.
struct Host : sc_core::sc_module {
  Host(const sc_core::sc_module_name& name, const uenic::DeviceConfig& config)
      : sc_module(name), device("nic", config) {
    bus.bind(device.registers);
    device.dma.bind(memory);
    device.irq.bind(irq);
    memory.register_b_transport(this, &Host::access_memory);
  }

  void access_memory(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
    if (payload.is_read()) std::memset(payload.get_data_ptr(), 0, payload.get_data_length());
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  void put(std::uint32_t address, std::uint32_t word) {
    tlm::tlm_generic_payload payload;
    payload.set_write();
    payload.set_address(address);
    payload.set_data_ptr(reinterpret_cast<unsigned char*>(&word));
    payload.set_data_length(sizeof word);
    payload.set_streaming_width(sizeof word);
    sc_core::sc_time delay;
    bus->b_transport(payload, delay);
    wait(delay);
  }

  uenic::Device device;
  tlm_utils::simple_initiator_socket<Host> bus{"bus"};
  tlm_utils::simple_target_socket<Host> memory{"memory"};
  sc_core::sc_signal<bool> irq{"irq"};
};

struct Platform : sc_core::sc_module {
  static constexpr std::uint32_t kBytes = 200'000;

  SC_HAS_PROCESS(Platform);
  Platform(const sc_core::sc_module_name& name, const uenic::DeviceConfig& sender)
      : sc_module(name), alice("alice", sender), bob("bob", {"10.0.0.2", 0x02'00'00'00'00'02}) {
    alice.device.tx.bind(bob.device.rx);
    bob.device.tx.bind(alice.device.rx);
    SC_THREAD(write_to_bob);
  }

  void write_to_bob() {
    bob.put(UENIC_DEVICE_BYTES, kBytes);
    bob.put(UENIC_DEVICE_COMMAND, UENIC_DEVICE_EXPOSE);
    alice.put(UENIC_DEVICE_IRQ_ENABLE, 1);
    alice.put(UENIC_DEVICE_PEER_IP, 0x0A00'0002);
    alice.put(UENIC_DEVICE_COMMAND, UENIC_DEVICE_CONNECT);
    alice.put(UENIC_DEVICE_BYTES, kBytes);
    alice.put(UENIC_DEVICE_COMMAND, UENIC_DEVICE_POST_WRITE);
    wait(alice.irq.posedge_event());
    done_us = sc_core::sc_time_stamp().to_seconds() * 1e6;
  }

  Host alice;
  Host bob;
  double done_us = 0;
};

}  // namespace

int sc_main(int /*argc*/, char** /*argv*/) {
  uenic::DeviceConfig sender;
  sender.blocks.rate_table = make_block<SlowStart>;
  Platform platform("platform", sender);
  sc_core::sc_start(1, sc_core::SC_MS);

  // At 10 Gb/s, 200 KB take 160 us. At the line rate they would take 4.
  std::cout << "the WRITE took " << platform.done_us << " us\n";
  require(platform.done_us > 150 && platform.done_us < 180, "the NIC paces by the new block");
  return 0;
}
