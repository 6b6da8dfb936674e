// ModelNic's receiver credit, which the RTL does not have. It stands beside the blocks: it holds
// back a connection's turn, and sends control packets of its own.
#include <algorithm>

#include "tlm/nic/model_nic.hpp"

namespace uenic::nic {
namespace {

constexpr std::uint32_t kGrantedPercent = 99;

}  // namespace

void ModelNic::follow_credit(const model::Txn& txn) {
  if (txn.sack.verdict != model::Verdict::kAccepted) return;
  const std::uint16_t slot = txn.lookup.slot;
  if (txn.ev.kind == model::EventKind::kOpen || txn.ev.kind == model::EventKind::kClose) {
    if (const auto pdcid = credit_->accounts.close(slot); pdcid && !model::is_target_id(*pdcid)) {
      credit_->granter.close(*pdcid);
    }
  }
  if (txn.ev.kind == model::EventKind::kOpen && txn.sack.scheduled) {
    const model::PacketBuilder::Connection& opened = pipeline_.route_of(slot);
    credit_->accounts.open(slot, opened.pdcid, opened.route, txn.sack.in_order);
  }
  if (txn.sack.scheduled) credit_->accounts.follow(txn);
  if (!txn.ev.scheduled && !needs_credit(slot)) end_wait_for_credit(slot);
}

// After a timeout, and while the peer has no room, one packet at a time is under way. It needs no
// credit, as none may ever come.
bool ModelNic::needs_credit(std::uint16_t slot) {
  const model::ScheduleResult& offer = offers_[slot];
  const bool has_data = offer.offer_retx ? offer.lost != 0 : offer.offer_bytes != 0;
  return has_data && !offer.timed_out && !offer.refused && !credit_->accounts.may_send(slot);
}

bool ModelNic::waits_for_credit(std::uint16_t slot) {
  if (!needs_credit(slot)) return false;
  if (credit_->accounts.expects_nothing(slot)) request_credit(slot);
  credit_->request_due.set(credit_->waiting[slot] = credit_overdue_at(slot));
  return true;
}

// The turn finds out again whether there is credit, and whether it still needs any.
void ModelNic::end_wait_for_credit(std::uint16_t slot) {
  if (credit_->waiting.erase(slot) == 0) return;
  line_.push({calendar_.now(), turns_++, slot});
  schedule_turn();
}

sim::Picos ModelNic::credit_overdue_at(std::uint16_t slot) {
  return calendar_.now() + sim::kNanosecond * credit_->accounts.patience_ns(slot);
}

void ModelNic::request_credit(std::uint16_t slot) {
  if (const auto request = credit_->accounts.request(slot)) send_control(*request);
}

// A request or a grant can be lost.
void ModelNic::on_credit_overdue() {
  for (auto next = credit_->waiting.begin(); next != credit_->waiting.end();) {
    auto& [slot, due] = *next++;
    if (due <= calendar_.now()) {
      credit_->accounts.on_overdue(slot);
      if (!needs_credit(slot)) {
        end_wait_for_credit(slot);
        continue;
      }
      request_credit(slot);
      due = credit_overdue_at(slot);
    }
    credit_->request_due.set(due);
  }
}

void ModelNic::read_credit(const wire::Packet& packet, const model::Reception& reception) {
  if (!reception.receipt.found) return;
  if (packet.pds.is_control(wire::kCtlCredit)) {
    take_grant(reception.own_pdcid, packet.pds.payload >> model::credit::kGrantShift);
  } else if (reception.receipt.closed) {
    credit_->granter.close(reception.own_pdcid);
  } else {
    credit_->granter.note(packet, reception.own_pdcid);
    credit_->grant_due.set(credit_->granted_until);
  }
}

void ModelNic::read_ack_credit(const wire::Pds& reply, model::Verdict verdict) {
  if (reply.has_credit_state() && verdict == model::Verdict::kAccepted) {
    take_grant(reply.dpdcid, reply.credit());
  }
}

void ModelNic::take_grant(std::uint16_t pdcid, std::uint32_t total_units) {
  const std::optional<std::uint16_t> slot = credit_->accounts.on_grant(pdcid, total_units);
  if (!slot) return;
  for (const std::uint16_t sharer : credit_->accounts.sharers(*slot)) end_wait_for_credit(sharer);
}

void ModelNic::on_grant_due() {
  const std::optional<model::CreditGranter::Grant> grant = credit_->granter.next_grant();
  if (!grant) return;
  send_control(grant->packet);
  const std::uint32_t rate_mbps = std::max(pipeline_.csr().config.line_rate_mbps, 1U);
  credit_->granted_until =
      calendar_.now() +
      sim::line_time(std::max(grant->new_bytes, model::credit::kUnitBytes), rate_mbps) * 100 /
          kGrantedPercent;
  credit_->grant_due.set(credit_->granted_until);
}

void ModelNic::send_control(const wire::Packet& packet) {
  wire::DescriptorPtr frame = wire::new_descriptor();
  frame->label = unique_label();
  frame->headers = packet;
  frame->measure(pipeline_.csr().config.crc_enable);
  transmit(std::move(frame), calendar_.now());
}

}  // namespace uenic::nic
