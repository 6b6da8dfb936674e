#include "app/decode/ses_fields.hpp"

#include <algorithm>

#include "tlm/wire/names.hpp"

namespace uenic::app {
namespace {

bool has_request_header(const wire::ParsedFrame& frame) {
  return frame.pds.next_hdr == wire::kNextHdrRequest;
}

/// Whether the opcode has match bits where others have a memory key.
bool is_tagged(std::uint8_t opcode) {
  return wire::name_in(wire::kRequestNames, opcode).find("tagged") != std::string_view::npos;
}

void write_ses_names(FieldWriter& out, const wire::ParsedFrame& frame) {
  const wire::Ses& ses = frame.ses;
  if (has_request_header(frame)) {
    out.text("ses_opcode_name", wire::name_in(wire::kRequestNames, ses.opcode));
  } else {
    out.text("ses_opcode_name", wire::name_in(wire::kResponseNames, ses.opcode));
    out.text("ses_return_name", wire::name_in(wire::kReturnCodeNames, ses.return_code));
  }
}

void write_request_flags(FieldWriter& out, const wire::Ses& ses, bool even_if_clear) {
  const auto write = [&](std::string_view key, bool is_set) {
    if (is_set || even_if_clear) out.number(key, is_set ? 1 : 0);
  };
  write("ses_som", ses.som);
  write("ses_eom", ses.eom);
  write("ses_dc", ses.delivery_complete);
  write("ses_ie", ses.initiator_error);
  write("ses_rel", ses.relative_address);
  write("ses_hd", ses.header_data_valid);
}

/// What the application put into the header, or behind it in an ACK.
void write_user_data(FieldWriter& out, const wire::ParsedFrame& frame) {
  const wire::Ses& ses = frame.ses;
  if (has_request_header(frame)) {
    if (is_tagged(ses.opcode)) out.hex64("ses_match_bits", ses.memory_key);
    if (ses.som && ses.header_data_valid) out.hex64("ses_header_data", ses.header_data);
  } else if (frame.pds.is_ack() && frame.pds.next_hdr == wire::kNextHdrResponseWithData &&
             !frame.payload.empty()) {
    const auto shown = frame.payload.first(std::min(frame.payload.size(), kShownDataBytes));
    out.text("ses_data", fmt::format("{:02x}", fmt::join(shown, "")));
  }
}

void write_request_fields(FieldWriter& out, const wire::Ses& ses) {
  out.number("ses_pid_on_fep", ses.pid_on_fep);
  out.number("ses_resource_index", ses.resource_index);
  out.number("ses_initiator", ses.initiator);
  if (!is_tagged(ses.opcode)) out.hex64("ses_memory_key", ses.memory_key);
  out.hex64("ses_buffer_offset", ses.buffer_offset);
  out.number("ses_request_length", ses.request_length);
}

}  // namespace

void write_ses_fields(FieldWriter& out, const wire::ParsedFrame& frame) {
  if (frame.ses_extent == wire::SesExtent::kNone) return;
  const wire::Ses& ses = frame.ses;
  const bool is_request = has_request_header(frame);
  const bool has_data = frame.pds.next_hdr == wire::kNextHdrResponseWithData;
  out.number("ses_opcode", ses.opcode);
  write_ses_names(out, frame);
  out.number("ses_message_id", ses.message_id);
  if (is_request) {
    write_request_flags(out, ses, true);
  } else {
    out.number("ses_return_code", ses.return_code);
    out.number("ses_list", ses.list);
  }
  if (frame.ses_extent != wire::SesExtent::kWhole) return;

  out.number("ses_job_id", ses.job_id);
  if (has_data) {
    out.number("ses_read_request_message_id", ses.read_request_message_id);
  } else {
    out.number("ses_ri_generation", ses.ri_generation);
  }
  if (is_request) {
    write_request_fields(out, ses);
  } else {
    out.number("ses_modified_length", ses.modified_length);
  }
  if (is_request ? !ses.som : has_data) {
    out.number("ses_payload_length", ses.payload_length);
    out.number("ses_message_offset", ses.message_offset);
  }
  write_user_data(out, frame);
}

void write_ses_summary(FieldWriter& out, const wire::ParsedFrame& frame) {
  if (frame.ses_extent == wire::SesExtent::kNone) return;
  write_ses_names(out, frame);
  out.number("ses_message_id", frame.ses.message_id);
  write_request_flags(out, frame.ses, false);
  if (frame.ses_extent == wire::SesExtent::kWhole) write_user_data(out, frame);
}

}  // namespace uenic::app
