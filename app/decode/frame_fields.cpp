#include "app/decode/frame_fields.hpp"

#include "app/decode/ses_fields.hpp"
#include "tlm/wire/nack_code.hpp"
#include "tlm/wire/names.hpp"

namespace uenic::app {
namespace {

void write_nscc_counts(FieldWriter& out, const wire::Pds& pds) {
  out.number("service_time", pds.service_time);
  out.number("rcvd_bytes", pds.rcvd_bytes);
  out.number("ooo_count", pds.ooo_count);
}

void write_main_pds_fields(FieldWriter& out, const wire::Pds& pds) {
  if (pds.is_control()) out.number("ctl_type", pds.next_hdr);
  if (pds.is_request()) out.number("clear_psn_offset", pds.clear_psn_offset);
  if (pds.is_nack()) out.number("nack_code", pds.nack_code);
  if (pds.is_ack() && !pds.probe()) out.number("ack_psn_offset", pds.ack_psn_offset);
  if (pds.has_sack()) {
    out.number("sack_psn_offset", pds.sack_psn_offset);
    out.hex64("sack_bitmap", pds.sack_bitmap);
    out.number("cc_type", pds.cc_type);
    out.number("mpr", pds.mpr);
  }
  if (pds.has_nscc_state() && !pds.has_extension()) write_nscc_counts(out, pds);
  if (pds.has_credit_state()) out.number("ooo_count", pds.ooo_count);
}

/// What the payload of a control packet or a NACK stands for.
void write_payload_meaning(FieldWriter& out, const wire::Pds& pds) {
  if (pds.is_nack() && pds.nack_code == wire::kNackOutOfOrder)
    out.number("expected_psn", pds.payload);
  if (pds.is_nack() && wire::nack_reaction(pds.nack_code) == wire::NackReaction::kRestart) {
    out.number("start_psn", pds.payload);
  }
  if (!pds.is_control()) return;
  out.text("ctl_name", wire::name_in(wire::kControlNames, pds.next_hdr));
  switch (pds.next_hdr) {
    case wire::kCtlAckRequest:
      return out.number("ctl_message_id", pds.queried_message_id());
    case wire::kCtlClear:
    case wire::kCtlClearRequest:
      return out.number("clear_psn", pds.payload);
    case wire::kCtlProbe:
      return out.number("sack_base", pds.payload);
    case wire::kCtlCredit:
      return out.number("credit", pds.credit());
    case wire::kCtlCreditRequest:
      out.number("ccc_id", pds.ccc_id());
      return out.number("credit_target", pds.credit_target());
    default:
      return;
  }
}

void write_damage(FieldWriter& out, wire::Damage damage) {
  if (damage == wire::Damage::kChecksum) out.text("damage", "checksum");
  if (damage == wire::Damage::kLength) out.text("damage", "length");
  if (damage == wire::Damage::kCrc) out.text("damage", "crc");
}

void write_lesser_pds_fields(FieldWriter& out, const wire::Pds& pds, bool timestamps) {
  if (pds.is_request()) out.number("clear_psn", pds.clear_psn());
  if (pds.is_ack())
    out.number("req", (pds.flags & (wire::kFlagRequestClear | wire::kFlagRequestClose)) >> 1);
  if (pds.syn()) out.number("psn_offset", pds.psn_offset);
  if (pds.is_cc_request() && !timestamps) {
    out.number("ccc_id", pds.ccc_id());
    out.number("credit_target", pds.credit_target());
  }
  if (pds.is_rudi()) out.number("pkt_id", pds.pkt_id);
  if (pds.probe()) out.number("probe_opaque", static_cast<std::uint16_t>(pds.ack_psn_offset));
  if (pds.has_extension()) write_nscc_counts(out, pds);
  if (pds.has_nscc_state()) {
    out.number("restore_cwnd", pds.restore_cwnd);
    out.number("rcv_cwnd_pend", pds.rcv_cwnd_pend);
  }
  if (pds.has_credit_state()) out.number("credit", pds.credit());
  if (pds.is_nack()) {
    out.number("vendor_code", pds.vendor_code);
    out.number("nack_payload", pds.payload);
  }
  if (pds.type == wire::PdsType::kNackCcx) out.number("nccx_type", pds.cc_type);
  if (pds.is_control()) {
    out.number("probe_opaque", pds.probe_opaque);
    out.number("ctl_payload", pds.payload);
  }
}

void write_roce_fields(FieldWriter& out, const wire::RoceHeaders& roce,
                       const DecodeOptions& options) {
  out.number("bth_opcode", roce.bth.opcode);
  out.number("dest_qp", roce.bth.dest_qp);
  if (!options.all_fields) return;
  if (roce.bth.opcode != wire::kRoceCnp) out.number("ack_req", roce.bth.ack_request);
  if (roce.ee_context) out.number("rdeth_ee_context", *roce.ee_context);
  if (roce.deth) {
    out.number("deth_qkey", roce.deth->queue_key);
    out.number("deth_src_qp", roce.deth->source_qp);
  }
  if (roce.xrc_srq) out.number("xrceth_srq", *roce.xrc_srq);
  if (roce.feth) {
    out.number("feth_selectivity", roce.feth->selectivity);
    out.number("feth_placement", roce.feth->placement);
  }
  if (roce.reth) {
    out.hex64("reth_va", roce.reth->address);
    out.number("reth_rkey", roce.reth->key);
    out.number("reth_length", roce.reth->length);
  }
  if (roce.atomic) {
    out.hex64("atomic_va", roce.atomic->address);
    out.number("atomic_rkey", roce.atomic->key);
    out.hex64("atomic_swap_add", roce.atomic->swap_or_add);
    out.hex64("atomic_compare", roce.atomic->compare);
  }
  if (roce.aeth) {
    out.number("aeth_syndrome", roce.aeth->syndrome);
    out.number("aeth_msn", roce.aeth->msn);
  }
  if (roce.original_data) out.hex64("atomic_original", *roce.original_data);
  if (roce.immediate) out.number("immdt", *roce.immediate);
  if (roce.invalidated_key) out.number("ieth_rkey", *roce.invalidated_key);
}

void write_network_fields(FieldWriter& out, const wire::ParsedFrame& frame) {
  out.number("ip_version", frame.ip.src.is_v6() ? 6 : 4);
  out.number("vlan_tags", frame.ethernet.vlan_count);
  out.number("dscp", frame.ip.dscp);
  out.number("ecn", frame.ip.ecn);
  if (wire::is_uet(frame.status)) out.number("entropy", frame.entropy);
}

}  // namespace

void write_standard_fields(FieldWriter& out, const wire::ParsedFrame& frame,
                           const DecodeOptions& options) {
  if (frame.status == wire::FrameStatus::kRoce) write_roce_fields(out, frame.roce, options);
  const bool has_pds = frame.status == wire::FrameStatus::kOk;
  if (has_pds) write_main_pds_fields(out, frame.pds);
  if (frame.crc_ok && (options.all_fields || !*frame.crc_ok)) out.number("crc_ok", *frame.crc_ok);
  if (has_pds && options.all_fields) {
    write_lesser_pds_fields(out, frame.pds, options.timestamps);
    write_payload_meaning(out, frame.pds);
    write_ses_fields(out, frame);
    write_damage(out, frame.damage);
  } else if (has_pds && options.format == DecodeFormat::kTable) {
    if (frame.pds.is_nack() && frame.pds.payload != 0)
      out.number("nack_payload", frame.pds.payload);
    write_payload_meaning(out, frame.pds);
    write_ses_summary(out, frame);
    write_damage(out, frame.damage);
  }
  if (options.all_fields) write_network_fields(out, frame);
}

bool has_extension_fields(const wire::Pds& pds, const DecodeOptions& options) {
  return pds.has_extension() || (options.timestamps && pds.is_cc_request());
}

void write_extension_fields(FieldWriter& out, const wire::Pds& pds, const DecodeOptions& options) {
  if (options.timestamps && pds.is_cc_request()) out.number("tx_timestamp", pds.req_cc_state);
  if (!pds.has_extension()) return;
  out.number("ce_count", pds.ce_count);
  out.number("pkt_count", pds.pkt_count);
  if (pds.echo_valid) out.number("rtt_echo", pds.rtt_echo);
}

}  // namespace uenic::app
