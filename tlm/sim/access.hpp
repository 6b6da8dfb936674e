#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <tlm>

// Plain accesses by the TLM-2.0 base protocol.
namespace uenic::sim {

inline std::span<std::uint8_t> bytes_of(std::uint32_t& word) {
  return {reinterpret_cast<std::uint8_t*>(&word), sizeof word};
}

inline void describe_access(tlm::tlm_generic_payload& payload, tlm::tlm_command command,
                            std::uint64_t address, std::span<std::uint8_t> bytes) {
  payload.set_command(command);
  payload.set_address(address);
  payload.set_data_ptr(bytes.data());
  payload.set_data_length(static_cast<unsigned>(bytes.size()));
  payload.set_streaming_width(static_cast<unsigned>(bytes.size()));
  payload.set_dmi_allowed(false);
  payload.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
}

/// For a target that takes whole words only.
inline tlm::tlm_response_status check_whole_word(const tlm::tlm_generic_payload& payload) {
  constexpr unsigned kWordBytes = sizeof(std::uint32_t);
  if (payload.get_data_length() != kWordBytes || payload.get_streaming_width() < kWordBytes) {
    return tlm::TLM_BURST_ERROR_RESPONSE;
  }
  return payload.get_byte_enable_ptr() != nullptr ? tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE
                                                  : tlm::TLM_OK_RESPONSE;
}

inline std::uint32_t word_in(const tlm::tlm_generic_payload& payload) {
  std::uint32_t word = 0;
  std::memcpy(&word, payload.get_data_ptr(), sizeof word);
  return word;
}

inline void put_word(tlm::tlm_generic_payload& payload, std::uint32_t word) {
  std::memcpy(payload.get_data_ptr(), &word, sizeof word);
}

}  // namespace uenic::sim
