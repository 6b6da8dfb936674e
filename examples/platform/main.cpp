// One host WRITEs into the memory of another, over a cable that loses a frame.
#include <algorithm>
#include <iostream>
#include <uenic/device.hpp>

#include "driver.h"
#include "parts.hpp"

namespace {

constexpr std::uint64_t kKey = 0x5EC12E7;
constexpr std::uint64_t kRegion = 0x80000;
constexpr nic_write kWrite = {0xC0FFEE, 0x1001, 200'000, kKey, 0x40};
constexpr std::uint32_t kTxResends = UENIC_DEVICE_TRANSPORT + 0x454;  // docs/reference/registers.md

struct Host : sc_core::sc_module {
  Host(const sc_core::sc_module_name& name, const uenic::DeviceConfig& config)
      : sc_module(name), device("nic", config) {
    processor.bus.bind(device.registers);
    device.dma.bind(memory.socket);
    device.irq.bind(irq);
    processor.irq.bind(irq);
  }

  uenic::Device device;
  Memory memory{"memory"};
  Processor processor{"processor"};
  sc_core::sc_signal<bool> irq{"irq"};
  const nic driver{&processor,
                   [](void* self, std::uint32_t offset) {
                     return static_cast<Processor*>(self)->access(tlm::TLM_READ_COMMAND, offset, 0);
                   },
                   [](void* self, std::uint32_t offset, std::uint32_t value) {
                     static_cast<Processor*>(self)->access(tlm::TLM_WRITE_COMMAND, offset, value);
                   }};
};

void require(bool holds, const char* what) {
  if (!holds) SC_REPORT_ERROR("platform", what);
}

}  // namespace

int sc_main(int /*argc*/, char** /*argv*/) {
  Host alice("alice", {"10.0.0.1", 0x02'00'00'00'00'01});
  Host bob("bob", {"10.0.0.2", 0x02'00'00'00'00'02});
  Cable there("there", 7);
  Cable back("back", 0);
  alice.device.tx.bind(there.in);
  there.out.bind(bob.device.rx);
  bob.device.tx.bind(back.in);
  back.out.bind(alice.device.rx);

  std::uint8_t* const source = &alice.memory.bytes[kWrite.address];
  for (std::uint32_t i = 0; i < kWrite.bytes; ++i)
    source[i] = static_cast<std::uint8_t>(i % 251 + 1);

  bob.processor.program = [&] {
    require(nic_probe(&bob.driver) && nic_expose(&bob.driver, kKey, kRegion, 1 << 18),
            "the region was not exposed");
  };
  bool is_done = false;
  alice.processor.program = [&] {
    std::uint32_t connection = 0;
    require(nic_probe(&alice.driver) &&
                nic_connect(&alice.driver, 0x0A000002, 0x02'00'00'00'00'02, &connection) &&
                nic_post_write(&alice.driver, connection, &kWrite),
            "the WRITE was not posted");
    alice.processor.wait_for_interrupt();
    require(std::equal(source, source + kWrite.bytes, &bob.memory.bytes[kRegion + kWrite.offset]),
            "the interrupt came before the data");

    std::uint64_t id = 0;
    std::uint32_t status = 0;
    require(nic_take_completion(&alice.driver, &id, &status) && id == kWrite.id &&
                status == UENIC_DEVICE_DONE,
            "the WRITE failed");
    require(!alice.irq.read(), "the interrupt stays high");
    std::cout << "WRITE of " << kWrite.bytes << " bytes done at " << sc_core::sc_time_stamp()
              << '\n';
    is_done = nic_disconnect(&alice.driver, connection);
  };

  sc_core::sc_start(1, sc_core::SC_MS);
  const std::uint32_t resends = alice.processor.peek(kTxResends);
  std::cout << "packets resent: " << resends << '\n';
  return is_done && resends == 1 ? 0 : 1;
}
