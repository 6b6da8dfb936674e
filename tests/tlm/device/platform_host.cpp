#include "tests/tlm/device/platform_host.hpp"

#include <catch2/catch.hpp>

#include "tlm/sim/access.hpp"

namespace uenic::test {
namespace {

void check_new_transaction(const tlm::tlm_generic_payload& payload) {
  CHECK(sc_core::sc_get_current_process_handle().proc_kind() == sc_core::SC_THREAD_PROC_);
  CHECK(payload.get_response_status() == tlm::TLM_INCOMPLETE_RESPONSE);
  CHECK(!payload.is_dmi_allowed());
  CHECK(payload.get_data_length() > 0);
  CHECK(payload.get_streaming_width() == payload.get_data_length());
  CHECK(payload.get_byte_enable_ptr() == nullptr);
}

DeviceConfig numbered(DeviceConfig config, bool is_v6, unsigned number) {
  config.ip_address = (is_v6 ? "fd00::" : "10.0.0.") + std::to_string(number);
  config.mac_address = 0x02'00'00'00'00'00 + number;
  return config;
}

}  // namespace

void in_a_thread(const std::function<void()>& body) {
  sc_core::sc_spawn([&] {
    body();
    sc_core::sc_pause();
  });
  sc_core::sc_start();
}

PlatformHost::Bytes test_pattern(std::size_t bytes) {
  PlatformHost::Bytes pattern(bytes);
  for (std::size_t i = 0; i < bytes; ++i) pattern[i] = static_cast<std::uint8_t>(i % 251 + 1);
  return pattern;
}

PlatformHost::PlatformHost(const sc_core::sc_module_name& name, const DeviceConfig& config)
    : sc_module(name), device("device", config) {
  from_dma_.register_b_transport(this, &PlatformHost::access_memory);
  from_tx_.register_b_transport(this, &PlatformHost::take_frame);
  bus.register_nb_transport_bw(this, &PlatformHost::take_phase);
  bus.bind(device.registers);
  to_rx_.bind(device.rx);
  device.dma.bind(from_dma_);
  device.tx.bind(from_tx_);
  device.irq.bind(irq);
}

tlm::tlm_response_status PlatformHost::transport(tlm::tlm_generic_payload& payload,
                                                 sc_core::sc_time delay) {
  in_a_thread([&] {
    bus->b_transport(payload, delay);
    sc_core::wait(delay);
  });
  return payload.get_response_status();
}

std::uint32_t PlatformHost::get(std::uint32_t address) {
  std::uint32_t word = 0;
  tlm::tlm_generic_payload payload;
  sim::describe_access(payload, tlm::TLM_READ_COMMAND, address, sim::bytes_of(word));
  REQUIRE(transport(payload) == tlm::TLM_OK_RESPONSE);
  return word;
}

void PlatformHost::put(std::uint32_t address, std::uint32_t word) {
  tlm::tlm_generic_payload payload;
  sim::describe_access(payload, tlm::TLM_WRITE_COMMAND, address, sim::bytes_of(word));
  REQUIRE(transport(payload) == tlm::TLM_OK_RESPONSE);
}

std::uint64_t PlatformHost::get_long(std::uint32_t address) {
  return get(address) | std::uint64_t{get(address + 4)} << 32;
}

void PlatformHost::put_long(std::uint32_t address, std::uint64_t value) {
  put(address, static_cast<std::uint32_t>(value));
  put(address + 4, static_cast<std::uint32_t>(value >> 32));
}

std::uint32_t PlatformHost::command(std::uint32_t what) {
  put(UENIC_DEVICE_COMMAND, what);
  return get(UENIC_DEVICE_RESULT);
}

std::uint32_t PlatformHost::command(std::uint32_t what, std::uint64_t key, std::uint64_t address,
                                    std::uint32_t bytes) {
  put_long(UENIC_DEVICE_WORK_ID, kWorkId);
  put_long(UENIC_DEVICE_KEY, key);
  put_long(UENIC_DEVICE_ADDRESS, address);
  put(UENIC_DEVICE_BYTES, bytes);
  return command(what);
}

bool PlatformHost::await_interrupt() {
  put(UENIC_DEVICE_IRQ_ENABLE, 1);
  in_a_thread([this] {
    if (!irq.read()) sc_core::wait(1, sc_core::SC_SEC, irq.posedge_event());
  });
  return irq.read();
}

tlm::tlm_response_status PlatformHost::deliver(tlm::tlm_generic_payload& payload) {
  sc_core::sc_time delay(1, sc_core::SC_US);
  to_rx_->b_transport(payload, delay);
  return payload.get_response_status();
}

tlm::tlm_sync_enum PlatformHost::take_phase(tlm::tlm_generic_payload& /*payload*/,
                                            tlm::tlm_phase& phase, sc_core::sc_time& /*delay*/) {
  backward_phases.push_back(phase);
  return phase == tlm::BEGIN_RESP ? tlm::TLM_COMPLETED : tlm::TLM_ACCEPTED;
}

void PlatformHost::access_memory(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  check_new_transaction(payload);
  const std::uint64_t address = payload.get_address();
  const unsigned length = payload.get_data_length();
  if (address > memory.size() || length > memory.size() - address) {
    return payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
  }
  wait(std::exchange(delay, {}) + memory_time);
  if (payload.is_read()) std::memcpy(payload.get_data_ptr(), &memory[address], length);
  if (payload.is_write()) std::memcpy(&memory[address], payload.get_data_ptr(), length);
  payload.set_response_status(tlm::TLM_OK_RESPONSE);
}

void PlatformHost::take_frame(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  check_new_transaction(payload);
  CHECK(payload.is_write());
  const std::uint8_t* const data = payload.get_data_ptr();
  sent.push_back({sc_core::sc_time_stamp() + delay, {data, data + payload.get_data_length()}});
  payload.set_response_status(peer != nullptr ? peer->deliver(payload) : tlm::TLM_OK_RESPONSE);
}

DevicePair::DevicePair(bool is_v6, const DeviceConfig& config)
    : alice("alice", numbered(config, is_v6, 1)), bob("bob", numbered(config, is_v6, 2)) {
  alice.peer = &bob;
  bob.peer = &alice;
}

void DevicePair::connect(std::uint32_t bytes, std::uint32_t flags) {
  REQUIRE(bob.command(UENIC_DEVICE_EXPOSE, kKey, kRegion, bytes) == UENIC_DEVICE_ACCEPTED);
  const bool is_v6 = (flags & UENIC_DEVICE_PEER_IPV6) != 0;
  alice.put(UENIC_DEVICE_PEER_IP, is_v6 ? 2 : 0x0A00'0002);
  alice.put(UENIC_DEVICE_PEER_IP + 12, 0xFD00'0000);  // IPv4 must not look at it
  alice.put_long(UENIC_DEVICE_PEER_MAC, 0x02'00'00'00'00'02);
  alice.put(UENIC_DEVICE_PEER_FLAGS, flags);
  REQUIRE(alice.command(UENIC_DEVICE_CONNECT) == UENIC_DEVICE_ACCEPTED);
}

}  // namespace uenic::test
