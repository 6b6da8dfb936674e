#include "testbench/cosim/nic_driver.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "testbench/rtl/mismatch.hpp"

namespace uenic::bench {

using sc_core::sc_time;
using sc_core::sc_time_stamp;

NicDriver::NicDriver(const sc_core::sc_module_name& name, nic::Nic& nic)
    : sc_module(name), nic_(nic) {
  registers_.bind(nic.csr);
  frames_.bind(nic.rx);
  sends_.bind(nic.sends);
}

void NicDriver::catch_up() {
  if (delay_ != sc_core::SC_ZERO_TIME) sc_core::wait(delay_);
  delay_ = sc_core::SC_ZERO_TIME;
}

void NicDriver::start_time() {
  catch_up();
  time_zero_ = sc_time_stamp();
  nic_.start_time();
}

void NicDriver::wait_until(std::uint64_t time_ns) {
  static const std::uint64_t kUnitsPerNs = sc_time(1, sc_core::SC_NS).value();
  const sc_time at = time_zero_ + sc_time::from_value(time_ns * kUnitsPerNs);
  if (at > sc_time_stamp()) delay_ = std::max(delay_, at - sc_time_stamp());
  catch_up();
}

void NicDriver::finish() {
  catch_up();
  nic_.finish();
}

std::optional<std::uint32_t> NicDriver::access(tlm::tlm_command command, std::uint32_t address,
                                               std::uint32_t data) {
  tlm::tlm_generic_payload payload;
  payload.set_command(command);
  payload.set_address(address);
  payload.set_data_ptr(reinterpret_cast<unsigned char*>(&data));
  payload.set_data_length(sizeof data);
  payload.set_streaming_width(sizeof data);
  registers_->b_transport(payload, delay_);
  return payload.is_response_ok() ? std::optional(data) : std::nullopt;
}

std::uint32_t NicDriver::require(tlm::tlm_command command, std::uint32_t address,
                                 std::uint32_t data) {
  const std::optional<std::uint32_t> result = access(command, address, data);
  if (!result)
    throw Mismatch("csr", fmt::format("access to {:#x}", address), "refused", "accepted");
  return *result;
}

std::uint32_t NicDriver::read(std::uint32_t address) {
  return require(tlm::TLM_READ_COMMAND, address, 0);
}

void NicDriver::write(std::uint32_t address, std::uint32_t data) {
  require(tlm::TLM_WRITE_COMMAND, address, data);
}

}  // namespace uenic::bench
