#include "tlm/blocks/window/packet_pool_rules.hpp"

namespace uenic::model {
namespace {

constexpr std::uint32_t kShortestRoundTripNs = 512;

}  // namespace

void PacketPoolRules::process(Txn& txn) {
  const SackResult& sack = txn.sack;
  if (sack.verdict != Verdict::kAccepted) return;

  std::vector<std::uint32_t>& pages = pages_[txn.lookup.slot];
  if (pages.empty()) pages.resize(pages_per_ring_);
  const auto index_at = [&pages](std::uint32_t position) {
    return pages[position / kPagePackets] * kPagePackets + position % kPagePackets;
  };
  if (sack.take_page) pages[sack.pos / kPagePackets] = take_page();
  for (std::uint32_t page = sack.freed_pages; page-- > 0;) {
    free_pages_.push_back(pages[(sack.head_pos / kPagePackets + page) & (pages_per_ring_ - 1)]);
  }

  if (sack.has_oldest) txn.pool.oldest_index = index_at(sack.oldest_pos);
  if (!sack.live) return;
  txn.pool.index = index_at(sack.pos);
  Entry& entry = entries_[txn.pool.index];
  txn.pool.resend = update(txn, entry);
  txn.pool.sent_ns = entry.sent_ns;
  txn.pool.resends = entry.resends;
  txn.pool.ordered = entry.ordered;
  txn.pool.deferred = entry.deferred;
}

std::uint32_t PacketPoolRules::take_page() {
  if (free_pages_.empty()) return never_used_page_++;
  const std::uint32_t page = free_pages_.back();
  free_pages_.pop_back();
  return page;
}

/// Returns whether the event orders a resend.
bool PacketPoolRules::update(const Txn& txn, Entry& entry) {
  const Event& event = txn.ev;
  const auto count_resend = [&entry] { entry.resends = entry.resends == 0 ? 1 : 2; };

  if (event.kind == EventKind::kSend) {
    if (txn.sack.fresh) entry = {.sent_ns = event.now_ns};
    if (event.retx) {
      entry.sent_ns = event.now_ns;
      if (!entry.ordered) count_resend();  // otherwise this is the copy that was ordered
      entry.ordered = entry.deferred = false;
    }
    return false;
  }

  // tx_scheduler takes one order for a packet.
  if (!txn.sack.pending || (txn.sack.scheduled && entry.ordered)) return false;
  // A proposal, or a NACK of the first copy, is void if the packet has left again since. So is a
  // NACK of a resend that comes too soon to be about the latest one.
  const bool proposed =
      event.kind == EventKind::kResend && (event.retx || event.stamp_ns == entry.sent_ns);
  const bool is_news =
      event.kind == EventKind::kNack &&
      (event.retx ? event.now_ns - entry.sent_ns >= kShortestRoundTripNs : entry.resends == 0);
  if (is_news && event.action == NackAction::kLater && !txn.sack.refuses) {
    entry.sent_ns = event.now_ns;  // so that it waits a whole timeout
    entry.deferred = true;
  }
  // On an ordered connection, tx_scheduler reads NACKs itself.
  const bool nacked =
      is_news && !txn.sack.in_order && (event.action == NackAction::kResend || txn.sack.refuses);
  if (!proposed && !nacked) return false;
  if (event.expiry && event.cause == ResendCause::kNone) return true;  // the order is firmware's
  count_resend();
  entry.sent_ns = event.now_ns;
  entry.ordered = true;
  return true;
}

}  // namespace uenic::model
