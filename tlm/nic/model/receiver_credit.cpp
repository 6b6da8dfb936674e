#include "tlm/nic/model/receiver_credit.hpp"

#include <algorithm>

namespace uenic::nic {
namespace {

constexpr std::uint32_t kGrantedPercent = 99;

}  // namespace

void ReceiverCredit::follow(const model::Txn& txn) {
  if (txn.sack.verdict != model::Verdict::kAccepted) return;
  const std::uint16_t slot = txn.lookup.slot;
  if (txn.ev.kind == model::EventKind::kOpen || txn.ev.kind == model::EventKind::kClose) {
    if (const auto pdcid = accounts_.close(slot); pdcid && !model::is_target_id(*pdcid)) {
      granter_.close(*pdcid);
    }
  }
  if (txn.ev.kind == model::EventKind::kOpen && txn.sack.scheduled) {
    const model::PacketBuilder::Connection& opened = core_.pipeline().route_of(slot);
    accounts_.open(slot, opened.pdcid, opened.route, txn.sack.in_order);
  }
  if (txn.sack.scheduled) accounts_.follow(txn);
  if (!txn.ev.scheduled && !is_needed(slot)) end_wait(slot);
}

// After a timeout, and while the peer has no room, one packet at a time is under way. It needs no
// credit, as none may ever come.
bool ReceiverCredit::is_needed(std::uint16_t slot) {
  const model::ScheduleResult& offer = line_.offer(slot);
  const bool has_data = offer.offer_retx ? offer.lost != 0 : offer.offer_bytes != 0;
  return has_data && !offer.timed_out && !offer.refused && !accounts_.may_send(slot);
}

bool ReceiverCredit::holds_back(std::uint16_t slot) {
  if (!is_needed(slot)) return false;
  if (accounts_.expects_nothing(slot)) request(slot);
  request_due_.set(waiting_[slot] = overdue_at(slot));
  return true;
}

// The turn finds out again whether there is credit, and whether it still needs any.
void ReceiverCredit::end_wait(std::uint16_t slot) {
  if (waiting_.erase(slot) == 0) return;
  line_.rejoin(slot);
}

sim::Picos ReceiverCredit::overdue_at(std::uint16_t slot) {
  return core_.calendar().now() + sim::kNanosecond * accounts_.patience_ns(slot);
}

void ReceiverCredit::request(std::uint16_t slot) {
  if (const auto packet = accounts_.request(slot)) send_control(*packet);
}

// A request or a grant can be lost.
void ReceiverCredit::on_overdue() {
  for (auto next = waiting_.begin(); next != waiting_.end();) {
    auto& [slot, due] = *next++;
    if (due <= core_.calendar().now()) {
      accounts_.on_overdue(slot);
      if (!is_needed(slot)) {
        end_wait(slot);
        continue;
      }
      request(slot);
      due = overdue_at(slot);
    }
    request_due_.set(due);
  }
}

void ReceiverCredit::read_request(const wire::Packet& packet, const model::Reception& reception) {
  if (!reception.receipt.found) return;
  if (packet.pds.is_control(wire::kCtlCredit)) {
    take_grant(reception.own_pdcid, packet.pds.credit());
  } else if (reception.receipt.closed) {
    granter_.close(reception.own_pdcid);
  } else {
    granter_.note(packet, reception.own_pdcid);
    grant_due_.set(granted_until_);
  }
}

void ReceiverCredit::read_reply(const wire::Pds& reply, model::Verdict verdict) {
  if (reply.has_credit_state() && verdict == model::Verdict::kAccepted) {
    take_grant(reply.dpdcid, reply.credit());
  }
}

void ReceiverCredit::take_grant(std::uint16_t pdcid, std::uint32_t total_units) {
  const std::optional<std::uint16_t> slot = accounts_.on_grant(pdcid, total_units);
  if (!slot) return;
  for (const std::uint16_t sharer : accounts_.sharers(*slot)) end_wait(sharer);
}

void ReceiverCredit::on_grant_due() {
  const std::optional<model::CreditGranter::Grant> grant = granter_.next_grant();
  if (!grant) return;
  send_control(grant->packet);
  const std::uint32_t rate_mbps = std::max(core_.config().line_rate_mbps, 1U);
  granted_until_ =
      core_.calendar().now() +
      sim::line_time(std::max(grant->new_bytes, model::credit::kUnitBytes), rate_mbps) * 100 /
          kGrantedPercent;
  grant_due_.set(granted_until_);
}

void ReceiverCredit::send_control(const wire::Packet& packet) {
  wire::DescriptorPtr frame = wire::new_descriptor();
  frame->label = core_.unique_label();
  frame->headers = packet;
  frame->measure(core_.config().crc_enable);
  port_.transmit(std::move(frame), core_.calendar().now());
}

}  // namespace uenic::nic
