#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <functional>
#include <vector>

#include "uenic/device.hpp"

namespace uenic::test {

/// All that surrounds one Device. It checks the base protocol's rules on what the device initiates.
/// Its functions are for the test's body: each runs the simulation until it is done.
class PlatformHost : public sc_core::sc_module {
 public:
  using Bytes = std::vector<std::uint8_t>;
  struct SentFrame {
    sc_core::sc_time time;
    Bytes bytes;
  };

  PlatformHost(const sc_core::sc_module_name& name, const DeviceConfig& config);

  /// Blocking transport to the registers.
  tlm::tlm_response_status transport(tlm::tlm_generic_payload& payload,
                                     sc_core::sc_time delay = {});
  std::uint32_t get(std::uint32_t address);
  void put(std::uint32_t address, std::uint32_t word);
  std::uint64_t get_long(std::uint32_t address);
  void put_long(std::uint32_t address, std::uint64_t value);
  /// Returns its result.
  std::uint32_t command(std::uint32_t what);
  /// With the work id kWorkId.
  std::uint32_t command(std::uint32_t what, std::uint64_t key, std::uint64_t address,
                        std::uint32_t bytes);
  /// Returns at the interrupt's rise; false if there is none in a second.
  bool await_interrupt();
  /// A frame reaches the device in a microsecond.
  tlm::tlm_response_status deliver(tlm::tlm_generic_payload& payload);

  static constexpr std::uint64_t kWorkId = 0x1122'3344'5566'7788;

  Device device;
  tlm_utils::simple_initiator_socket<PlatformHost> bus{"bus"};
  sc_core::sc_signal<bool> irq{"irq"};
  Bytes memory = Bytes(1 << 18);
  sc_core::sc_time memory_time;  ///< waited out before each access
  PlatformHost* peer = nullptr;  ///< with none, frames are lost
  std::vector<SentFrame> sent;
  std::vector<tlm::tlm_phase> backward_phases;  ///< on `bus`

 private:
  tlm::tlm_sync_enum take_phase(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                sc_core::sc_time& delay);
  void access_memory(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  void take_frame(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);

  tlm_utils::simple_target_socket<PlatformHost> from_dma_{"from_dma"};
  tlm_utils::simple_target_socket<PlatformHost> from_tx_{"from_tx"};
  tlm_utils::simple_initiator_socket<PlatformHost> to_rx_{"to_rx"};
};

/// 10.0.0.1 and 10.0.0.2, or fd00::1 and fd00::2, on one cable.
struct DevicePair {
  explicit DevicePair(bool is_v6 = false, const DeviceConfig& config = {});

  /// Alice connects to Bob, who exposes `bytes` from kRegion on under kKey.
  void connect(std::uint32_t bytes, std::uint32_t flags = 0);

  static constexpr std::uint64_t kKey = 0xA'0000'0005;
  static constexpr std::uint32_t kRegion = 0x1003;

  PlatformHost alice;
  PlatformHost bob;
};

/// Runs the simulation until a new thread has called `body`.
void in_a_thread(const std::function<void()>& body);

/// No byte is 0, and no packet is like its neighbour.
PlatformHost::Bytes test_pattern(std::size_t bytes);

}  // namespace uenic::test
