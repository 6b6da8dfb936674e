#include "tlm/nic/model/tx_line.hpp"

#include <algorithm>

#include "tlm/blocks/wrapping_time.hpp"
#include "tlm/nic/model/receiver_credit.hpp"

namespace uenic::nic {
namespace {

constexpr unsigned kCommitToTurnCycles = 2;  // as the RTL has them, unloaded

}  // namespace

void TxLine::follow(const Commit& commit) {
  const model::Txn& txn = commit.txn;
  const std::uint16_t slot = txn.lookup.slot;
  if (txn.sack.scheduled) offers_[slot] = txn.schedule;
  if (txn.schedule.parks) parked_.push_back(slot);
  if (txn.schedule.queues) {
    const sim::Picos due = core_.time_of(model::unwrap_ns(txn.schedule.due_ns, commit.time_ns));
    line_.push({std::max(due == sim::kNever ? due : core_.next_edge(due) + core_.cycles(1),
                         commit.done + core_.cycles(kCommitToTurnCycles)),
                turns_++, slot});
  }
  if (txn.ev.scheduled) {
    const sim::Picos done = txn.schedule.emits ? send(commit) : commit.done + core_.cycles(1);
    under_way_until_ = {std::min(under_way_until_[1], done), std::max(under_way_until_[1], done)};
  }
  if (core_.fixed_latency()) under_way_until_[0] = under_way_until_[1];
  if (credit_ != nullptr) credit_->follow(txn);
  if (txn.schedule.queues || txn.ev.scheduled || txn.sack.freed_pages != 0) schedule_turn();
}

sim::Picos TxLine::send(const Commit& turn) {
  const model::Txn& txn = turn.txn;
  wire::DescriptorPtr frame = wire::new_descriptor();
  if (is_fetched(txn)) {
    core_.host().fetch(txn.lookup.slot, emitted_psn(txn), *frame);
  } else {
    frame->label = core_.unique_label();
  }
  sc_core::sc_time building = sim::duration(core_.cycles(1));  // for the host's answer
  core_.pipeline().build({.txn = &txn, .frame = *frame}, building);
  if (credit_ != nullptr && frame->headers.pds.is_request()) credit_->spend(txn, *frame);
  return port_.transmit(std::move(frame), turn.done + building.value());
}

void TxLine::rejoin(std::uint16_t slot) {
  line_.push({core_.calendar().now(), turns_++, slot});
  schedule_turn();
}

void TxLine::schedule_turn() {
  if (has_page_turn()) return turn_.set(under_way_until_[0]);
  if (!line_.empty()) turn_.set(std::max(line_.top().due, under_way_until_[0]));
}

// Those that have waited for a page go first, or the one that freed it would take it again.
void TxLine::on_turn() {
  const sim::Picos now = core_.calendar().now();
  const bool paged = has_page_turn();
  const sim::Picos due = paged ? 0 : line_.empty() ? sim::kNever : line_.top().due;
  if (std::max(due, under_way_until_[0]) > now) return schedule_turn();
  const std::uint16_t slot = paged ? parked_.front() : line_.top().slot;
  if (paged) {
    parked_.pop_front();
  } else {
    line_.pop();
    if (credit_ != nullptr && credit_->holds_back(slot)) return schedule_turn();
  }
  arbiter_.issue(turn_event_of(slot, offers_[slot], paged), now);
}

}  // namespace uenic::nic
