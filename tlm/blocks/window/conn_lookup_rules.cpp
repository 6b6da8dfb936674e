#include "tlm/blocks/window/conn_lookup_rules.hpp"

#include <utility>

namespace uenic::model {

void ConnLookupRules::process(Txn& txn) {
  const Event& event = txn.ev;
  if (event.kind == EventKind::kAck || event.kind == EventKind::kNack ||
      event.kind == EventKind::kRequest || event.kind == EventKind::kNpm) {
    if (std::exchange(latest_pdcid_, event.pdcid) != event.pdcid) latest_ = find(event.pdcid);
    if (!event.rudi) txn.lookup = latest_;
  } else if (reg::kLookupEntry.holds(event.address)) {
    const std::uint32_t index =
        reg::kLookupEntry.index(event.address) % (4 * hardware_.lookup_rows());
    latest_pdcid_.reset();
    if (reg::kLookupEntryValid.of(event.data) != 0) {
      entries_[index] = event.data;
    } else {
      entries_.erase(index);
    }
  } else if (event.kind != EventKind::kFrame && event.kind != EventKind::kWrite) {
    txn.lookup = {true, event.slot};
  }
  txn.lookup.slot = static_cast<std::uint16_t>(txn.lookup.slot & (hardware_.connections - 1));
}

LookupResult ConnLookupRules::find(std::uint16_t pdcid) const {
  std::uint32_t hash = 0;
  for (unsigned nibble = 0; nibble < 4; ++nibble) {
    hash ^= reg::kLookupHash[16 * nibble + (pdcid >> 4 * nibble & 15U)];
  }
  for (unsigned way = 0; way < 4; ++way) {
    const std::uint32_t row = (hash >> 16 * (way / 2)) & (hardware_.lookup_rows() - 1);
    const auto entry = entries_.find(4 * row + way);
    if (entry != entries_.end() && reg::kLookupEntryPdcid.of(entry->second) == pdcid) {
      return {true, static_cast<std::uint16_t>(reg::kLookupEntrySlot.of(entry->second))};
    }
  }
  return {};
}

}  // namespace uenic::model
