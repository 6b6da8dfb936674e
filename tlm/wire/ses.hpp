#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace uenic::wire {

// Values of Pds::next_hdr: which semantic sublayer (SES) header follows.
inline constexpr std::uint8_t kNextHdrNone = 0;
inline constexpr std::uint8_t kNextHdrSmallRequest = 1;
inline constexpr std::uint8_t kNextHdrMediumRequest = 2;
inline constexpr std::uint8_t kNextHdrRequest = 3;
inline constexpr std::uint8_t kNextHdrResponse = 4;
inline constexpr std::uint8_t kNextHdrResponseWithData = 5;
inline constexpr std::uint8_t kNextHdrSmallResponseWithData = 6;

constexpr bool carries_read_data(std::uint8_t next_hdr) {
  return next_hdr == kNextHdrResponseWithData || next_hdr == kNextHdrSmallResponseWithData;
}

inline constexpr unsigned kSesIndexBits = 12;  ///< of a process, and of a resource index
/// What the 14 bits of Ses::payload_length hold.
inline constexpr std::uint32_t kMaxSesLength = (1 << 14) - 1;

// Values of Ses::opcode in a request.
inline constexpr std::uint8_t kSesNoOp = 0;
inline constexpr std::uint8_t kSesWrite = 1;
inline constexpr std::uint8_t kSesRead = 2;
inline constexpr std::uint8_t kSesSend = 5;
inline constexpr std::uint8_t kSesDatagramSend = 7;
inline constexpr std::uint8_t kSesDeferrableSend = 8;
inline constexpr std::uint8_t kSesTaggedSend = 9;
inline constexpr std::uint8_t kSesDeferrableTaggedSend = 0x0B;
inline constexpr std::uint8_t kSesAbort = 0x0F;

// Values of Ses::opcode in a response.
inline constexpr std::uint8_t kSesDefaultResponse = 0;
inline constexpr std::uint8_t kSesResponse = 1;
inline constexpr std::uint8_t kSesResponseWithData = 2;
inline constexpr std::uint8_t kSesNoResponseYet = 3;

// Values of Ses::return_code. The first two are no errors, and the next four ask for another try.
inline constexpr std::uint8_t kSesReturnNull = 0x00;
inline constexpr std::uint8_t kSesReturnOk = 0x01;
inline constexpr std::uint8_t kSesBadGeneration = 0x02;
inline constexpr std::uint8_t kSesDisabled = 0x03;
inline constexpr std::uint8_t kSesDisabledGeneration = 0x04;
inline constexpr std::uint8_t kSesNoMatch = 0x05;
inline constexpr std::uint8_t kSesUnsupportedOperation = 0x06;
inline constexpr std::uint8_t kSesOperationViolation = 0x18;
inline constexpr std::uint8_t kSesBadIndex = 0x19;
inline constexpr std::uint8_t kSesBadProcess = 0x1A;
inline constexpr std::uint8_t kSesBadJob = 0x1B;
inline constexpr std::uint8_t kSesBadKey = 0x1C;
inline constexpr std::uint8_t kSesBadAddress = 0x1D;
inline constexpr std::uint8_t kSesCancelled = 0x1E;
inline constexpr std::uint8_t kSesUndeliverable = 0x1F;
inline constexpr std::uint8_t kSesUncorrectable = 0x20;
inline constexpr std::uint8_t kSesTooLong = 0x22;
inline constexpr std::uint8_t kSesInitiatorError = 0x23;
inline constexpr std::uint8_t kSesDropped = 0x24;

/// A standard request, a response or a response with data, as Pds::next_hdr selects. A field that
/// the header lacks is read as 0 and is not written.
struct Ses {
  // The first word.
  std::uint8_t opcode = 0;
  std::uint8_t version = 0;
  bool delivery_complete = false;  ///< request
  bool initiator_error = false;    ///< request
  bool relative_address = false;   ///< request
  bool header_data_valid = false;  ///< request
  bool eom = false;                ///< request: the message's last packet
  bool som = false;                ///< request: the message's first packet
  std::uint8_t list = 0;           ///< responses
  std::uint8_t return_code = 0;    ///< responses
  std::uint16_t message_id = 0;

  std::uint8_t ri_generation = 0;  ///< not in a response with data
  std::uint32_t job_id = 0;

  // Request.
  std::uint16_t pid_on_fep = 0;
  std::uint16_t resource_index = 0;
  std::uint64_t buffer_offset = 0;
  std::uint32_t initiator = 0;
  std::uint64_t memory_key = 0;
  std::uint64_t header_data = 0;  ///< with SOM
  std::uint32_t request_length = 0;

  // A request without SOM, and a response with data.
  std::uint16_t payload_length = 0;
  std::uint32_t message_offset = 0;

  // Responses.
  std::uint32_t modified_length = 0;
  std::uint16_t read_request_message_id = 0;  ///< with data

  friend bool operator==(const Ses&, const Ses&) = default;
};

inline constexpr std::size_t kSesFirstWordBytes = 4;

/// The length of the three headers that Ses describes; 0 for any other `next_hdr`.
std::size_t ses_header_bytes(std::uint8_t next_hdr);

/// Reads the whole header if `bytes` holds it, else only the first word, which it must hold.
Ses read_ses(std::uint8_t next_hdr, std::span<const std::uint8_t> bytes);

/// `header` is zeroed and holds ses_header_bytes(), which is not 0.
void write_ses(std::uint8_t next_hdr, const Ses& ses, std::span<std::uint8_t> header);

/// Every SES header has it in the same place, also those that are not read. 0 if `header` is short.
std::uint32_t job_id_in(std::span<const std::uint8_t> header);

}  // namespace uenic::wire
