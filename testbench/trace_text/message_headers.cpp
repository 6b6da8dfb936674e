#include "testbench/trace_text/message_headers.hpp"

namespace uenic::testbench::trace {

// Fields that the header lacks are not written, so a request and READ data are filled in alike.
wire::Ses request_header(const Send& send, const MessagePart& part) {
  wire::Ses ses = send.ses;
  ses.som = part.is_first;
  ses.eom = part.is_last;
  ses.header_data_valid &= part.is_first;
  ses.message_id = ses.read_request_message_id = part.message_id;
  ses.request_length = ses.modified_length = part.message_bytes;
  ses.payload_length = static_cast<std::uint16_t>(send.payload_bytes);
  ses.message_offset = part.offset;
  return ses;
}

wire::Ses response_header(const Response& response, const wire::Ses& request) {
  wire::Ses ses = response.ses;
  ses.message_id = ses.read_request_message_id = response.message_id.value_or(request.message_id);
  ses.job_id = response.job_id.value_or(request.job_id);
  ses.modified_length =
      response.length.value_or(ses.return_code == wire::kSesReturnOk ? request.request_length : 0);
  ses.payload_length = static_cast<std::uint16_t>(response.data.size());
  ses.message_offset = request.message_offset;
  return ses;
}

}  // namespace uenic::testbench::trace
