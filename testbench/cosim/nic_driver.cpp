#include "testbench/cosim/nic_driver.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "testbench/cosim/simulation.hpp"
#include "testbench/rtl/mismatch.hpp"
#include "tlm/sim/access.hpp"

namespace uenic::testbench {

NicDriver::NicDriver(const sc_core::sc_module_name& name, nic::Nic& nic)
    : sc_module(name), nic_(nic) {
  registers_.bind(nic.csr);
  frames_.bind(nic.rx());
  sends_.bind(nic.sends());
}

void NicDriver::start_time() {
  catch_up(delay_);
  nic_.start_time();
}

void NicDriver::wait_until(std::uint64_t time_ns) {
  delay_ = sim::delay_until(
      std::max(sim::time_after(delay_), nic_.time_zero() + time_ns * sim::kNanosecond));
  catch_up(delay_);
}

void NicDriver::pause(std::uint64_t duration_ns) {
  delay_ += sc_core::sc_time::from_value(duration_ns * sim::kNanosecond);
  catch_up(delay_);
}

void NicDriver::finish() {
  catch_up(delay_);
  nic_.finish();
}

std::optional<std::uint32_t> NicDriver::access(tlm::tlm_command command, std::uint32_t address,
                                               std::uint32_t data) {
  tlm::tlm_generic_payload payload;
  sim::describe_access(payload, command, address, sim::bytes_of(data));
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

}  // namespace uenic::testbench
