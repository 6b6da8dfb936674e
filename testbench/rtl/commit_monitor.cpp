#include "testbench/rtl/commit_monitor.hpp"

#include <algorithm>

#include "testbench/rtl/record_bits.hpp"
#include "tlm/nic/csr.hpp"

namespace uenic::bench {
namespace {

using nic::kBlocks;

bool leaves(const RtlOutputs& outputs, unsigned block) {
  return (outputs.leaves >> block & 1U) != 0;
}

/// All stored registers do, but for those that only a later command reads.
bool needs_empty_pipeline(std::uint32_t address) {
  using namespace nic::reg;
  const auto holds = [address](const nic::Register& known) {
    return known.access == nic::Access::kRw && known.holds(address);
  };
  return std::ranges::any_of(kAll, holds) &&
         std::ranges::none_of(
             std::array{kConnStart, kConnTarget, kPostSize, kInspectWord, kResendPsn}, holds);
}

RtlResult result_of(const nic::Txn& txn) {
  const auto number = [](auto value) { return static_cast<std::uint32_t>(value); };
  return {number(txn.ev.kind),     number(txn.sack.verdict),
          txn.lookup.slot,         txn.sack.psn,
          txn.sack.cack_psn,       txn.sack.newly_acked,
          txn.sack.outstanding,    number(txn.timer.resend),
          number(txn.timer.error), number(txn.schedule.message_sent),
          txn.sack.base_psn};
}

}  // namespace

void CommitMonitor::frame_taken(OwnedFrame frame, std::uint64_t cycle) {
  frames_.push_back({std::move(frame), cycle, std::nullopt});
}

std::optional<RtlCommit> CommitMonitor::observe(const RtlOutputs& outputs,
                                                std::optional<nic::Send> send, bool stalled,
                                                std::uint64_t cycle, std::uint64_t now_ns) {
  if (stalled) last_stall_cycle_ = cycle;
  if (outputs.parsed) {
    if (frames_.empty()) throw Mismatch("ack_parser", "results", "one more", "one a frame");
    if (!frames_.front().parsed_cycle) frames_.front().parsed_cycle = cycle;
  }
  const bool issues = leaves(outputs, nic::kEventArbiter);
  const int inputs = (leaves(outputs, nic::kAckParser) ? 1 : 0) + (send ? 1 : 0);
  if (inputs > (issues ? 1 : 0)) {
    throw Mismatch("event_arbiter", "inputs taken", "more than it issued", "one an event");
  }
  if (issues) issue(outputs, send, cycle, now_ns);

  for (unsigned block = nic::kConnLookup; block < nic::kNumBlocks; ++block) {
    if (!leaves(outputs, block)) continue;
    if (passed_[block] == passed_[block - 1]) {
      throw Mismatch(kBlocks[block].name, "events out", "one more than went in", "as many");
    }
    RtlCommit& event = events_[passed_[block]++];
    event.left[block] = cycle;
    event.latency[block] = static_cast<unsigned>(cycle - event.left[block - 1]);
    if (block == nic::kSackBitmap) {
      event.waiting.assign(outputs.waiting.begin(), outputs.waiting.begin() + window_words_);
    }
    if (block == nic::kRateTable && outputs.rate_valid) {
      event.rate = {outputs.rate_slot, outputs.rate_mbps};
    }
  }
  if (!leaves(outputs, nic::kTxScheduler)) return std::nullopt;
  return commit(outputs);
}

void CommitMonitor::issue(const RtlOutputs& outputs, std::optional<nic::Send> send,
                          std::uint64_t cycle, std::uint64_t now_ns) {
  RtlCommit& event = events_.emplace_back();
  event.found_empty = events_.size() == 1;
  ++passed_[nic::kEventArbiter];
  event.time_ns = now_ns;
  event.left[nic::kAckParser] = event.left[nic::kEventArbiter] = cycle;
  event.send = send;
  if (send) event.tag = send->tag;
  if (!leaves(outputs, nic::kAckParser)) return;

  if (!outputs.parsed) throw Mismatch("event_arbiter", "frame", "taken", "not offered");
  TakenFrame& taken = frames_.front();
  const std::uint64_t parsed_cycle = taken.parsed_cycle.value_or(cycle);
  event.latency[nic::kAckParser] = static_cast<unsigned>(parsed_cycle - taken.last_beat_cycle);
  event.latency[nic::kEventArbiter] = static_cast<unsigned>(cycle - parsed_cycle);
  event.fields = unpack<nic::AckFields>(outputs.fields);
  event.request = unpack<nic::RequestFields>(outputs.request);
  event.tag = taken.frame.tag;
  event.frame = std::move(taken.frame);
  frames_.pop_front();
}

RtlCommit CommitMonitor::commit(const RtlOutputs& outputs) {
  RtlCommit event = std::move(events_.front());
  events_.pop_front();
  for (unsigned block = nic::kEventArbiter; block < nic::kNumBlocks; ++block) --passed_[block];
  event.txn = unpack<nic::Txn>(outputs.commit);
  event.stalled = last_stall_cycle_ >= event.left[nic::kEventArbiter];
  if (!outputs.result_valid || outputs.result != result_of(event.txn)) {
    throw Mismatch("uenic_top", "result port", "differs from the commit port", "the same");
  }
  if (nic::is_write(event.txn.ev) && !event.frame && !event.send) {
    if (writes_.empty()) throw Mismatch("event_arbiter", "kind", "a write", "none was accepted");
    event.write = writes_.front();
    writes_.pop_front();
    if (!event.found_empty && needs_empty_pipeline(event.txn.ev.address)) {
      throw Mismatch("csr", "write to a stored register", "among other events", "after them");
    }
  }
  return event;
}

nic::BlockId CommitMonitor::oldest_block() const {
  for (unsigned block = nic::kConnLookup; block < nic::kNumBlocks && !events_.empty(); ++block) {
    if (passed_[block] == 0) return static_cast<nic::BlockId>(block);
  }
  return !frames_.empty() && !frames_.front().parsed_cycle ? nic::kAckParser : nic::kEventArbiter;
}

}  // namespace uenic::bench
