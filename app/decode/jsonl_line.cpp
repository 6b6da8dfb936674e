#include "app/decode/jsonl_line.hpp"

#include "app/decode/frame_fields.hpp"
#include "testbench/capture/capture_reader.hpp"

namespace uenic::app {
namespace {

void write_pds_identity(FieldWriter& out, const wire::Pds& pds) {
  out.number("pds_type", static_cast<std::uint8_t>(pds.type));
  if (!pds.is_control()) out.number("next_hdr", pds.next_hdr);
  out.number("flags", pds.flags);
  if (pds.has_c_flag()) out.number("c_flag", pds.c_flag());
  if (pds.type == wire::PdsType::kUudRequest) return;
  out.number("retx", pds.retx());
  if (pds.is_rudi()) return;
  if (pds.is_request() || pds.is_control()) out.number("psn", pds.psn);
  if (pds.is_ack()) out.number("cack_psn", pds.cack_psn);
  if (pds.is_nack()) out.number("nack_psn", pds.nack_psn);
  out.number("spdcid", pds.spdcid);
  if (!pds.syn()) out.number("dpdcid", pds.dpdcid);
}

}  // namespace

void append_jsonl_line(fmt::memory_buffer& line, std::uint64_t number, std::int64_t time_ns,
                       const wire::ParsedFrame& frame, const DecodeOptions& options) {
  fmt::format_to(fmt::appender(line), FMT_COMPILE("{{\"frame\":{}"), number);
  FieldWriter out(line, DecodeFormat::kJsonl);
  if (options.all_fields) {
    out.number("ts_sec", time_ns / testbench::kNsPerSecond);
    out.number("ts_nsec", time_ns % testbench::kNsPerSecond);
    out.text("src_ip", frame.ip.src.to_string());
    out.text("dst_ip", frame.ip.dst.to_string());
  }
  if (wire::is_malformed(frame.status)) out.text("malformed", wire::status_name(frame.status));
  if (frame.status == wire::FrameStatus::kTruncated) out.number("truncated", 1);
  if (frame.status == wire::FrameStatus::kRoce) out.number("psn", frame.roce.bth.psn);
  if (frame.status == wire::FrameStatus::kOk) write_pds_identity(out, frame.pds);
  write_standard_fields(out, frame, options);
  if (frame.status == wire::FrameStatus::kOk) write_extension_fields(out, frame.pds, options);
  line.append(std::string_view("}\n"));
}

}  // namespace uenic::app
