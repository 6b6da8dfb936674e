#pragma once

#include <cstdint>

#include "tlm/nic/csr.hpp"
#include "tlm/nic/lazy_table.hpp"
#include "tlm/nic/records.hpp"

namespace uenic::bench {

/// The connection id of each of a NIC's slots, from the firmware's writes to the look-up tables.
class SlotIds {
 public:
  /// Every commit, in order.
  void observe(const nic::Txn& txn) {
    using namespace nic::reg;
    if (!kLookupEntry.holds(txn.ev.address) || kLookupEntryValid.of(txn.ev.data) == 0) return;
    pdcids_[kLookupEntrySlot.of(txn.ev.data)] =
        static_cast<std::uint16_t>(kLookupEntryPdcid.of(txn.ev.data));
  }

  /// 0 for an event that names no slot.
  [[nodiscard]] std::uint16_t pdcid_of(const nic::Txn& txn) const {
    const std::uint16_t* const pdcid = txn.lookup.found ? pdcids_.find(txn.lookup.slot) : nullptr;
    return pdcid != nullptr ? *pdcid : 0;
  }

 private:
  nic::LazyTable<std::uint16_t> pdcids_;
};

}  // namespace uenic::bench
