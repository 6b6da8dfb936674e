#include "testbench/rtl/commit_monitor.hpp"

#include <algorithm>

#include "testbench/rtl/record_bits.hpp"
#include "uenic/model/csr.hpp"

namespace uenic::testbench {
namespace {

using model::kBlocks;

bool leaves(const RtlOutputs& outputs, unsigned block) {
  return (outputs.leaves >> block & 1U) != 0;
}

/// All stored registers do, but for those that only a later command reads.
bool needs_empty_pipeline(std::uint32_t address) {
  using namespace model::reg;
  const auto holds = [address](const model::Register& known) {
    return known.access == model::Access::kRw && known.holds(address);
  };
  return std::ranges::any_of(kAll, holds) &&
         std::ranges::none_of(
             std::array{kConnStart, kConnTarget, kPostSize, kInspectWord, kResendPsn}, holds);
}

RtlResult result_of(const model::Txn& txn) {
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
                                                std::optional<model::Send> send, bool stalled,
                                                std::uint64_t cycle, std::uint64_t now_ns) {
  if (stalled) last_stall_cycle_ = cycle;
  if (outputs.parsed) {
    if (frames_.empty()) throw Mismatch("ack_parser", "results", "one more", "one a frame");
    if (!frames_.front().parsed_cycle) frames_.front().parsed_cycle = cycle;
  }
  const bool issues = leaves(outputs, model::kEventArbiter);
  const int inputs = (leaves(outputs, model::kAckParser) ? 1 : 0) + (send ? 1 : 0);
  if (inputs > (issues ? 1 : 0)) {
    throw Mismatch("event_arbiter", "inputs taken", "more than it issued", "one an event");
  }
  if (issues) issue(outputs, send, cycle, now_ns);

  for (unsigned block = model::kConnLookup; block < model::kNumBlocks; ++block) {
    if (!leaves(outputs, block)) continue;
    if (passed_[block] == passed_[block - 1]) {
      throw Mismatch(kBlocks[block].name, "events out", "one more than went in", "as many");
    }
    RtlCommit& event = events_[passed_[block]++];
    event.left[block] = cycle;
    event.latency[block] = static_cast<unsigned>(cycle - event.left[block - 1]);
    if (block == model::kSackBitmap) {
      event.waiting.assign(outputs.waiting.begin(), outputs.waiting.begin() + window_words_);
    }
    if (block == model::kRateTable && outputs.rate_valid) {
      event.rate = {outputs.rate_slot, outputs.rate_mbps};
    }
  }
  if (!leaves(outputs, model::kTxScheduler)) return std::nullopt;
  return commit(outputs);
}

void CommitMonitor::issue(const RtlOutputs& outputs, std::optional<model::Send> send,
                          std::uint64_t cycle, std::uint64_t now_ns) {
  RtlCommit& event = events_.emplace_back();
  event.found_empty = events_.size() == 1;
  ++passed_[model::kEventArbiter];
  event.time_ns = now_ns;
  event.left[model::kAckParser] = event.left[model::kEventArbiter] = cycle;
  event.send = send;
  if (send) event.tag = send->tag;
  if (!leaves(outputs, model::kAckParser)) return;

  if (!outputs.parsed) throw Mismatch("event_arbiter", "frame", "taken", "not offered");
  TakenFrame& taken = frames_.front();
  const std::uint64_t parsed_cycle = taken.parsed_cycle.value_or(cycle);
  event.latency[model::kAckParser] = static_cast<unsigned>(parsed_cycle - taken.last_beat_cycle);
  event.latency[model::kEventArbiter] = static_cast<unsigned>(cycle - parsed_cycle);
  event.fields = unpack<model::AckFields>(outputs.fields);
  event.request = unpack<model::RequestFields>(outputs.request);
  event.tag = taken.frame.tag;
  event.frame = std::move(taken.frame);
  frames_.pop_front();
}

RtlCommit CommitMonitor::commit(const RtlOutputs& outputs) {
  RtlCommit event = std::move(events_.front());
  events_.pop_front();
  for (unsigned block = model::kEventArbiter; block < model::kNumBlocks; ++block) --passed_[block];
  event.txn = unpack<model::Txn>(outputs.commit);
  event.stalled = last_stall_cycle_ >= event.left[model::kEventArbiter];
  if (!outputs.result_valid || outputs.result != result_of(event.txn)) {
    throw Mismatch("uenic_top", "result port", "differs from the commit port", "the same");
  }
  if (model::is_write(event.txn.ev) && !event.frame && !event.send) {
    if (writes_.empty()) throw Mismatch("event_arbiter", "kind", "a write", "none was accepted");
    event.write = writes_.front();
    writes_.pop_front();
    if (!event.found_empty && needs_empty_pipeline(event.txn.ev.address)) {
      throw Mismatch("csr", "write to a stored register", "among other events", "after them");
    }
  }
  return event;
}

model::BlockId CommitMonitor::oldest_block() const {
  for (unsigned block = model::kConnLookup; block < model::kNumBlocks && !events_.empty();
       ++block) {
    if (passed_[block] == 0) return static_cast<model::BlockId>(block);
  }
  return !frames_.empty() && !frames_.front().parsed_cycle ? model::kAckParser
                                                           : model::kEventArbiter;
}

}  // namespace uenic::testbench
