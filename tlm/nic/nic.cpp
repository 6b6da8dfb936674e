#include "tlm/nic/nic.hpp"

#include <algorithm>
#include <cstring>

#include "tlm/nic/csr.hpp"

namespace uenic::nic {
namespace {

std::uint64_t units_per_ns() {
  static const std::uint64_t kUnits = sc_core::sc_time(1, sc_core::SC_NS).value();
  return kUnits;
}

}  // namespace

Nic::Nic(const sc_core::sc_module_name& name) : sc_module(name) {
  csr.register_b_transport(this, &Nic::access_register);
}

std::uint64_t Nic::clock_ns(const sc_core::sc_time& at) const {
  if (!time_zero_) return 0;
  return (std::min(at, stopped_at_.value_or(at)) - *time_zero_).value() / units_per_ns();
}

std::optional<sc_core::sc_time> Nic::time_of(std::uint64_t ns) const {
  if (!time_zero_ || stopped_at_) return std::nullopt;
  return *time_zero_ + sc_core::sc_time::from_value(ns * units_per_ns());
}

void Nic::access_register(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  payload.set_response_status(try_access(payload, delay));
}

tlm::tlm_response_status Nic::try_access(tlm::tlm_generic_payload& payload,
                                         sc_core::sc_time& delay) {
  std::uint32_t word = 0;
  if (payload.get_address() >> reg::kAddressBits != 0) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  if (payload.get_data_length() != sizeof word || payload.get_streaming_width() < sizeof word) {
    return tlm::TLM_BURST_ERROR_RESPONSE;
  }
  if (payload.get_byte_enable_ptr() != nullptr) return tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;

  const auto address = static_cast<std::uint32_t>(payload.get_address());
  if (payload.is_write()) {
    std::memcpy(&word, payload.get_data_ptr(), sizeof word);
    if (!write({address, word}, delay)) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  } else if (payload.is_read()) {
    const std::optional<std::uint32_t> value = read(address, delay);
    if (!value) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
    std::memcpy(payload.get_data_ptr(), &*value, sizeof word);
  }
  return tlm::TLM_OK_RESPONSE;
}

}  // namespace uenic::nic
