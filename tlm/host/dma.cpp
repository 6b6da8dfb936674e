#include "tlm/host/dma.hpp"

#include <stdexcept>
#include <string>

namespace uenic::host {

void Dma::read(std::uint64_t address, std::span<std::uint8_t> bytes) {
  transport(tlm::TLM_READ_COMMAND, address, bytes);
}

// The base protocol forbids a target to change the data of a write.
void Dma::write(std::uint64_t address, std::span<const std::uint8_t> bytes) {
  transport(tlm::TLM_WRITE_COMMAND, address,
            {const_cast<std::uint8_t*>(bytes.data()), bytes.size()});
}

void Dma::write_word(std::uint64_t address, std::uint32_t word) {
  transport(tlm::TLM_WRITE_COMMAND, address, {reinterpret_cast<std::uint8_t*>(&word), sizeof word});
}

void Dma::transport(tlm::tlm_command command, std::uint64_t address,
                    std::span<std::uint8_t> bytes) {
  if (bytes.empty()) return;
  payload_.set_command(command);
  payload_.set_address(address);
  payload_.set_data_ptr(bytes.data());
  payload_.set_data_length(static_cast<unsigned>(bytes.size()));
  payload_.set_streaming_width(static_cast<unsigned>(bytes.size()));
  payload_.set_dmi_allowed(false);
  payload_.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
  sc_core::sc_time delay = sim::delay_until(calendar_.now());
  socket->b_transport(payload_, delay);
  if (!payload_.is_response_ok()) {
    throw std::runtime_error(std::string(name()) + ": address " + std::to_string(address) + ": " +
                             payload_.get_response_string());
  }
}

}  // namespace uenic::host
