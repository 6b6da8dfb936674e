#include "tlm/blocks/congestion/cflag_extractor_rules.hpp"

#include <algorithm>

#include "tlm/wire/pds.hpp"

#include "tlm/blocks/wrapping_time.hpp"

namespace uenic::model {
namespace {

constexpr std::uint32_t kServiceTimeUnitNs = 128;

}  // namespace

void CflagExtractorRules::Filters::add(std::uint32_t rtt_ns) {
  min_ns = sampled ? std::min(min_ns, rtt_ns) : rtt_ns;
  smooth_ns = sampled ? static_cast<std::uint32_t>((7ULL * smooth_ns + rtt_ns) / 8) : rtt_ns;
  peak_ns = std::max(peak_ns - peak_ns / 1024, rtt_ns);
  sampled = true;
}

void CflagExtractorRules::process(Txn& txn) {
  if (txn.sack.verdict != Verdict::kAccepted) return;
  Filters& filters = filters_[txn.lookup.slot];
  SignalResult& signal = txn.signal;

  const bool opens = txn.ev.kind == EventKind::kOpen;
  if (opens)
    filters = {.own_target_ns = txn.ev.stamp_ns != 0 ? txn.ev.stamp_ns : config_.rtt_target_ns};
  signal.target_ns = config_.cc_own_targets ? filters.own_target_ns : config_.rtt_target_ns;
  if (opens) filters.smooth_ns = signal.target_ns;
  read_reports(txn, filters);
  signal.sent_ns = txn.ev.now_ns - filters.smooth_ns;
  if (txn.ev.kind == EventKind::kAck) read_signals(txn);
  if (signal.has_rtt) filters.add(signal.rtt_ns);

  signal.sampled = filters.sampled;
  signal.min_rtt_ns = filters.min_ns;
  signal.smooth_rtt_ns = filters.smooth_ns;
  signal.peak_rtt_ns = filters.peak_ns;
}

// Every event forgets a report that has aged out, long before its time can wrap.
void CflagExtractorRules::read_reports(Txn& txn, Filters& filters) const {
  const Event& event = txn.ev;
  if (event.now_ns - filters.report_ns >= config_.npm_max_age_ns) filters.npm_level = 0;
  txn.signal.npm_bucket = filters.npm_level;
  if (event.kind != EventKind::kNpm) return;

  txn.signal.steers = true;
  txn.signal.npm_bucket = event.npm_level;
  txn.signal.npm_escalates = filters.npm_level == 2 && event.npm_level == 3;
  if (event.npm_level >= filters.npm_level) {
    filters.npm_level = event.npm_level;
    filters.report_ns = event.now_ns;
  }
}

std::optional<std::uint32_t> CflagExtractorRules::send_time(const Txn& ack) const {
  if (ack.ev.has_echo) return ack.ev.stamp_ns - config_.clock_offset_ns;
  // An ACK of a base that had arrived before answers a query, or brings a late result.
  if (ack.sack.pos == ack.sack.head_pos && !ack.sack.pending) return std::nullopt;
  // The stored time is that of the latest copy, so the ACK must be known to answer that copy.
  if (ack.sack.live && ack.pool.resends == (ack.ev.retx ? 1 : 0)) return ack.pool.sent_ns;
  return std::nullopt;
}

void CflagExtractorRules::read_signals(Txn& ack) const {
  const Event& event = ack.ev;
  SignalResult& signal = ack.signal;
  signal.c_flag = event.c_flag;
  signal.ce_count = event.has_counts ? event.ce_count : static_cast<std::uint8_t>(event.c_flag);
  signal.pkt_count = event.has_counts ? event.pkt_count : 1;
  if (event.probe) return;  // a probe is not a data packet: it tells nothing of their fate

  signal.steers = ack.sack.live;
  const std::optional<std::uint32_t> sent_ns = send_time(ack);
  if (!sent_ns || event.service_time == wire::kServiceTimeTooLong) return;
  const std::int32_t rtt_ns =
      ns_between(*sent_ns + kServiceTimeUnitNs * event.service_time, event.now_ns);
  if (rtt_ns < 0) return;

  signal.steers = true;
  signal.has_rtt = true;
  signal.rtt_ns = static_cast<std::uint32_t>(rtt_ns);
  signal.delta_ns = signal.rtt_ns - signal.target_ns;
  signal.sent_ns = *sent_ns;
}

}  // namespace uenic::model
