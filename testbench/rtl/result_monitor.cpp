#include "testbench/rtl/result_monitor.hpp"

#include <fmt/format.h>

#include <utility>

namespace uenic::bench {
namespace {

template <typename Input>
Input oldest_input(std::deque<Input>& inputs, nic::EventKind kind) {
  if (inputs.empty()) {
    throw Mismatch::at_ports("result_without_input",
                             fmt::format("a result of kind {} answers no input", name_of(kind)));
  }
  Input oldest = std::move(inputs.front());
  inputs.pop_front();
  return oldest;
}

}  // namespace

void ResultMonitor::frame_taken(const nic::AckFields& fields, std::uint64_t tag,
                                wire::DescriptorPtr response) {
  frames_.push_back(
      {.txn = {.ev = nic::event_of(fields)}, .tag = tag, .response = std::move(response)});
}

void ResultMonitor::write_taken(const nic::Write& write) {
  const nic::EventKind kind = nic::event_of(write, {}).kind;
  if (kind == nic::EventKind::kOpen || kind == nic::EventKind::kNote) writes_.push_back(write);
}

std::optional<RtlCommit> ResultMonitor::observe(const RtlOutputs& outputs, bool ready,
                                                std::uint64_t now_ns) {
  if (outputs.idle && (!frames_.empty() || !sends_.empty() || !writes_.empty())) {
    throw Mismatch::at_ports("result_missing", "the NIC is idle, and an input has had no result");
  }
  if (outputs.rate_valid) rates_.emplace_back(outputs.rate_slot, outputs.rate_mbps);
  if (!outputs.result_valid || !ready) return std::nullopt;

  const RtlResult& result = outputs.result;
  RtlCommit commit;
  nic::Txn& txn = commit.txn;
  take_input(static_cast<nic::EventKind>(result.kind), commit);
  commit.time_ns = now_ns;
  txn.ev.now_ns = static_cast<std::uint32_t>(now_ns);
  txn.sack.verdict = static_cast<nic::Verdict>(result.verdict);
  txn.lookup = {txn.sack.verdict != nic::Verdict::kNone &&
                    txn.sack.verdict != nic::Verdict::kUnknownConnection,
                static_cast<std::uint16_t>(result.slot)};
  if (txn.sack.verdict != nic::Verdict::kAccepted) return commit;

  txn.sack.psn = result.psn;
  txn.sack.cack_psn = result.cack_psn;
  txn.sack.newly_acked = static_cast<std::uint16_t>(result.newly_acked);
  txn.sack.outstanding = static_cast<std::uint16_t>(result.outstanding);
  txn.timer.resend = static_cast<nic::ResendCause>(result.resend);
  txn.timer.error = static_cast<nic::ErrorCause>(result.error);
  txn.schedule.message_sent = result.message_sent != 0;
  txn.signal.c_flag = txn.ev.c_flag;
  txn.signal.ce_count = txn.ev.has_counts ? txn.ev.ce_count : std::uint8_t{txn.ev.c_flag};
  follow_connection(txn, result.base_psn);
  return commit;
}

void ResultMonitor::take_input(nic::EventKind kind, RtlCommit& commit) {
  nic::Event& event = commit.txn.ev;
  if (nic::is_frame(kind)) commit = oldest_input(frames_, kind);
  if (kind == nic::EventKind::kOpen || kind == nic::EventKind::kNote) {
    event = nic::event_of(oldest_input(writes_, kind), {});
  }
  // No run mixes the send port with the NIC's own turns, which have the same kind.
  if (kind == nic::EventKind::kSend && !sends_.empty()) {
    const nic::Send send = oldest_input(sends_, kind);
    event = nic::event_of(send);
    commit.tag = send.tag;
  }
  event.kind = kind;
}

void ResultMonitor::follow_connection(nic::Txn& txn, wire::Psn base_psn) {
  nic::SackResult& sack = txn.sack;
  Connection& connection = connections_[txn.lookup.slot];
  if (txn.ev.kind == nic::EventKind::kOpen) {
    connection = {nic::reg::kConnOpenScheduled.of(txn.ev.data) != 0, sack.psn, sack.psn};
  }
  if (txn.ev.kind == nic::EventKind::kClose) connection = {};
  sack.fresh = std::exchange(connection.outstanding, sack.outstanding) < sack.outstanding;
  if (sack.fresh) connection.next_psn = sack.psn + 1;
  const bool is_ack = txn.ev.kind == nic::EventKind::kAck;
  const wire::Psn passed =
      wire::psn_later(base_psn - 1, sack.cack_psn) ? base_psn - 1 : sack.cack_psn;
  if (is_ack && wire::psn_later(passed + 1, connection.next_psn)) {
    throw Mismatch::at_ports(
        "result_never_sent",
        fmt::format("a result passes PSN {} on slot {}, but the highest sent is {}", passed,
                    txn.lookup.slot, connection.next_psn - 1));
  }
  sack.base_moved = is_ack && wire::psn_later(base_psn, connection.base_psn);
  if (sack.base_moved) connection.base_psn = base_psn;
  sack.scheduled = connection.scheduled;
  sack.base_psn = connection.base_psn;
  sack.used = static_cast<std::uint16_t>(connection.next_psn - connection.base_psn);

  for (bool is_own = false; !is_own && !rates_.empty(); rates_.pop_front()) {
    connections_[rates_.front().first].rate_mbps = rates_.front().second;
    is_own = rates_.front().first == txn.lookup.slot;
  }
  txn.rate.rate_mbps = connection.rate_mbps;
}

}  // namespace uenic::bench
