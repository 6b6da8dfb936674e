#include "tlm/nic/pipeline.hpp"

namespace uenic::nic {
namespace {

void count_frame(const Txn& txn, Counters& counters) {
  ++counters.rx_frames;
  switch (txn.ev.frame) {
    case FrameVerdict::kEncrypted:
      ++counters.rx_encrypted;
      break;
    case FrameVerdict::kBadFcs:
      ++counters.rx_bad_fcs;
      break;
    case FrameVerdict::kCutFrame:
      ++counters.rx_cut_frame;
      break;
    case FrameVerdict::kShortHeader:
      ++counters.rx_short_header;
      break;
    case FrameVerdict::kBadType:
      ++counters.rx_bad_type;
      break;
    default:
      break;
  }
  switch (txn.sack.verdict) {
    case Verdict::kAccepted:
      ++(txn.ev.kind == EventKind::kAck ? counters.rx_acks : counters.rx_nacks);
      break;
    case Verdict::kUnknownConnection:
      ++counters.rx_unknown_connection;
      break;
    case Verdict::kNeverSent:
      ++counters.rx_never_sent;
      break;
    case Verdict::kNotOutstanding:
      ++counters.rx_not_outstanding;
      break;
    default:
      break;
  }
}

}  // namespace

Pipeline::Pipeline(const sc_core::sc_module_name& name, const Hardware& hardware,
                   const sc_core::sc_time& cycle)
    : sc_module(name), context_{hardware, csr_.config, cycle} {
  csr_.status = {.connections = static_cast<std::uint16_t>(hardware.connections),
                 .window_pkts = static_cast<std::uint16_t>(hardware.window),
                 .lookup_rows = static_cast<std::uint16_t>(hardware.lookup_rows())};
  frames_.bind(ack_parser_.in);
  ack_parser_.out.bind(parsed_);
  events_.bind(conn_lookup_.in);
  conn_lookup_.out.bind(sack_bitmap_.in);
  sack_bitmap_.out.bind(packet_pool_.in);
  packet_pool_.out.bind(cflag_extractor_.in);
  cflag_extractor_.out.bind(rate_table_.in);
  rate_table_.out.bind(retransmit_timers_.in);
  retransmit_timers_.out.bind(committed_);
}

AckFields Pipeline::parse(Frame frame, sc_core::sc_time& delay) {
  frames_->b_transport(frame, delay);
  return fields_;
}

Txn Pipeline::run(const Event& event, sc_core::sc_time& delay) {
  if (event.kind == EventKind::kWrite) csr_.write(event.address, event.data);
  Txn txn{.ev = event};
  events_->b_transport(txn, delay);
  return txn;
}

void Pipeline::take_fields(AckFields& fields, sc_core::sc_time& /*delay*/) { fields_ = fields; }

void Pipeline::commit(Txn& txn, sc_core::sc_time& /*delay*/) {
  Counters& counters = csr_.counters;
  if (is_frame(txn.ev.kind)) count_frame(txn, counters);
  if (txn.timer.resend == ResendCause::kTimeout) ++counters.resends_timeout;
  if (txn.timer.resend == ResendCause::kSack) ++counters.resends_sack;
  if (txn.timer.resend == ResendCause::kNack) ++counters.resends_nack;
  if (txn.timer.error != ErrorCause::kNone) ++counters.connection_errors;
}

}  // namespace uenic::nic
